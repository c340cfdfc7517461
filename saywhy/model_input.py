"""The one function that turns a message into the classifier's input, in training and in serving."""

from saywhy.message import URL, Message, is_trailer


def model_input(message: Message) -> str:
    body = " ".join(line.text for line in message.body if not is_trailer(line.text))
    return " ".join(URL.sub("URL", f"{message.subject} | {body}" if body else message.subject).split())
