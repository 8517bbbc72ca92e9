from alienbench.cli import main

main()
