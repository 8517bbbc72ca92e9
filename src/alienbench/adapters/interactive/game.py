"""A session for a person: text is a probe or an answer, and a line such as /end is a command."""

import re
from collections.abc import Callable

from alienbench.adapters.interactive import texts
from alienbench.adapters.interactive.keyboard import EntryReader, is_command
from alienbench.adapters.interactive.session import Refusal, Session
from alienbench.core.errors import unknown
from alienbench.core.wording import counted

PROTOCOL = "terminal"
ROUND_END = "you type /end"

HELP = """\
Type a probe, or in the exam an answer. Send it with an empty line, or from
anywhere in it with Alt-Enter. Tab indents, Up recalls, and Ctrl-C clears.
Put text between lines of ``` if it has empty lines or starts with a slash.

  /manual [WORD]  the briefing, or its lines with WORD (F1: while you type)
  /history        your probes and their results
  /end            end the round
  /task [N]       exam: show task N, or this one again
  /next, /back    exam: move between tasks
  /edit           exam: change the answer that you saved for this task
  /finish         exam: hand it in, and see your score
  /quit           leave (or Ctrl-D); all that you have sent is saved"""

_FENCED = re.compile(r"\s*(`{3,})\w*\n(?:(.*)\n)?\1\s*", re.DOTALL)


class Game:
    def __init__(self, session: Session, reader: EntryReader, say: Callable[[str], None]) -> None:
        self.session, self.reader, self.say = session, reader, say
        self.task = 1
        self.to_edit = ""
        self.commands: dict[str, Callable[[str], None]] = {
            "/help": lambda _: say(HELP),
            "/manual": self.show_manual,
            "/history": lambda _: self.show_history(),
            "/end": lambda _: self.end_round(),
            "/task": self.choose_task,
            "/next": lambda _: self.show_task(self.task % session.task_count + 1),
            "/back": lambda _: self.show_task(self.task - 1 or session.task_count),
            "/edit": lambda _: self.edit(),
            "/finish": lambda _: self.finish(),
            "/quit": lambda _: self.leave(),
        }

    def play(self) -> None:
        """Read and handle entries until the exam is handed in, or the player leaves."""
        try:
            self.welcome()
            while not self.session.finished:
                prompt = "probe> " if self.session.exploring else f"task {self.task}> "
                start, self.to_edit = self.to_edit, ""
                if (text := self.reader.entry(prompt, start)).strip():
                    self.take(text)
        except (EOFError, KeyboardInterrupt):
            return

    def welcome(self) -> None:
        session = self.session
        if session.is_resumed:
            self.show_history()
            self.say("\nResumed. /manual shows the briefing again.")
        else:
            self.say(self.reader.fitted(f"{session.briefing}\n\n{texts.exam_terms(session)}"))
            self.say("\n# How to play\n\nThe manual and worked examples are above: scroll up.")
        self.say(f"\n{HELP}\n")
        self.show_stage()
        self.say("")

    def take(self, text: str) -> None:
        try:
            if is_command(text):
                self.run_command(text.strip())
            elif self.session.exploring:
                self.probe(text)
            else:
                self.answer(text)
        except Refusal as refusal:
            self.say(str(refusal))
        self.say("")

    def run_command(self, line: str) -> None:
        name, _, argument = line.partition(" ")
        if command := self.commands.get(name.lower()):
            command(argument.strip())
        else:
            self.say(str(unknown("command", name, self.commands)))

    def probe(self, text: str) -> None:
        if not self.session.probes_left:
            raise Refusal("Not run: this round has no probes left. Type /end to end it.")
        fenced = _FENCED.fullmatch(text)
        self.say(self.session.probe(fenced[2] or "" if fenced else text))
        hint = "" if self.session.probes_left else " Type /end to end it."
        self.say(f"[{texts.status(self.session)}{hint}]")

    def end_round(self) -> None:
        session, costs = self.session, []
        if session.probes_left:
            costs.append(f"You lose {counted(session.probes_left, 'unused probe')}.")
        if session.exploring and session.round == session.rounds:
            costs.append("Probing closes for good.")
        if costs and not self.reader.confirms(f"{' '.join(costs)} End the round?"):
            raise Refusal("The round goes on.")
        session.end_round(session.round)
        self.show_stage()

    def show_stage(self) -> None:
        self.say(texts.status(self.session))
        if not self.session.exploring:
            self.say("Type each answer as it is: the fences that a task asks for are optional.\n")
            self.move_on(after=0)

    def answer(self, text: str) -> None:
        self.session.answer(self.task, text)
        self.say(f"Saved as your answer to task {self.task}. {texts.status(self.session)}\n")
        self.move_on(after=self.task)

    def move_on(self, after: int) -> None:
        if blank := self.session.unanswered():
            self.show_task(next((number for number in blank if number > after), blank[0]))
        else:
            self.say("Every task has an answer. /finish hands them in; /task N shows one again.")

    def choose_task(self, argument: str) -> None:
        if not re.fullmatch("[0-9]{0,6}", argument):
            raise Refusal("/task takes the number of a task, as in /task 3.")
        self.show_task(int(argument or self.task))
        self.say(f"\n{texts.unanswered(self.session)}")

    def show_task(self, number: int) -> None:
        self.say(self.reader.fitted(texts.task(self.session, number)))
        self.task = number

    def edit(self) -> None:
        self.to_edit = self.session.answer_to(self.task)
        if not self.to_edit:
            raise Refusal(f"Task {self.task} has no saved answer. /back and /task N go to others.")

    def finish(self) -> None:
        if self.session.unanswered():
            self.say(f"{texts.unanswered(self.session)} Such tasks score nothing.")
        if not self.reader.confirms("Hand in the exam, for good?"):
            raise Refusal("The exam goes on.")
        self.say("Grading...")
        self.session.finish(leave_unanswered=True)

    def show_history(self) -> None:
        self.say("\n\n".join(texts.history(self.session)))

    def show_manual(self, word: str) -> None:
        wanted = re.compile(rf"(?<!\w){re.escape(word)}", re.IGNORECASE)
        lines = filter(wanted.search, self.session.briefing.split("\n"))
        self.say(self.reader.fitted("\n".join(lines) or f"No line of the briefing has {word!r}."))

    def leave(self) -> None:
        raise EOFError
