"""The limits of a program. All are counted, so none depends on the machine."""

MAX_STEPS = 1_000_000
MAX_SOURCE_CHARACTERS = 50_000
MAX_NUMBER_CHARACTERS = 600  # under the lowest cap that Python can put on int(text)
MAX_FUNCTIONS = 300  # CPython takes quadratic time to compile many that are alike
MAX_CALL_NESTING = 50
MAX_BLOCK_NESTING = 40
MAX_LOOP_NESTING = 16  # CPython compiles no more than 20 nested loops and try blocks
MAX_CALL_DEPTH = 1000
MAX_VALUE_NESTING = 500
