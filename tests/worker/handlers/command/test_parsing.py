import pytest

from bot.webhook.events import commands_in
from worker.handlers.command.parsing import Declined, Instruction, parse_instruction

SHAS = ["1a2b3c4d" + "0" * 32, "face" + "0" * 36]


def read(comment):
    return [parse_instruction(line, SHAS) for line in commands_in(comment)]


@pytest.mark.parametrize(
    ("comment", "instruction"),
    [
        ("/saywhy", Instruction("help")),
        ("/SayWhy Apply please!", Instruction("apply")),
        ("/saywhy accept: this is fine", Instruction("accept", text="this is fine")),
        ("/saywhy accept added by a tool", Instruction("accept", text="added by a tool")),
        ("/saywhy accept 1A2B, face - Generated", Instruction("accept", ("1a2b", "face"), text="Generated")),
        ("/saywhy reject why too thin", Instruction("reject", marks=frozenset({"why"}), text="too thin")),
        ("/saywhy why 2048 bytes were too few", Instruction("why", text="2048 bytes were too few")),
        ("/saywhy why [1a2b3c4] It hung.\r\nTwice.", Instruction("why", ("1a2b3c4",), text="It hung.\nTwice.")),
        ("/saywhy why It hung.\n\nOn Monday, saywhy wrote:\n> Say why", Instruction("why", text="It hung.")),
        ("/saywhy why https://example.com/a/1a2b3c4d hung", Instruction("why", ("1a2b3c4d",), text="hung")),
        ("/saywhy reword Cap it\n\nIt  hung.", Instruction("reword", text="Cap it\n\nIt  hung.")),
        ("/saywhy reword\nFace the wall", Instruction("reword", text="Face the wall")),
        (
            "Try:\r\n/saywhy reword `face`\r\n```text\r\nCap it\r\n\r\n/saywhy accept\r\n```\r\nThanks!",
            Instruction("reword", ("face",), text="Cap it\n\n/saywhy accept"),
        ),
    ],
)
def test_a_command_is_read_as_people_type_it(comment, instruction):
    assert read(comment) == [instruction]


def test_an_answer_ends_at_the_next_command():
    first, second = read("/saywhy why 1a2b It hung.\n\n/saywhy why face It leaked.")
    assert (first.text, second.text) == ("It hung.", "It leaked.")


@pytest.mark.parametrize("line", ["accept all but 1a2b3c4", "apply 1a2b3c4", "override 1a2b3c4", "acept"])
def test_a_command_that_could_cover_more_than_was_meant_is_declined(line):
    with pytest.raises(Declined):
        read(f"/saywhy {line}")
