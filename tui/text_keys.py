"""These keys work in every list of texts. They stand apart from their dialogs, which are imported on use."""

from textual.binding import Binding

CODING_KEY = Binding("C", "code", "code", tooltip="Give these uses or texts your own codes")
SIMILAR_KEY = Binding("M", "similar", "Find more texts like this one, by meaning", show=False)
CONVERSATION_KEY = Binding(
    "T", "conversation", "conversation", tooltip="Read the text's whole conversation, from any list of texts"
)
