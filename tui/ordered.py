"""Keys and clicks act in the order in which they came, however fast they come.

Textual hands each key to the widget that has the focus when the key arrives. In a burst, as over SSH, the
key before it may not have moved the focus or closed its dialog yet.

Ctrl+Q alone jumps the queue. Where the keys before it might be a note, it does so only when pressed again.
"""

import asyncio

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

from polite_tui.tui.textual_private import PatchedApp

_POLL_SECONDS = 0.005
_MOST_ROUNDS = 50
"""A screen that never comes to rest must not hold input up for good."""


class OrderedApp(PatchedApp):
    def __init__(self) -> None:
        super().__init__()
        self._input = asyncio.Queue[events.Event]()
        self._inputs_under_way = 0
        self._is_quitting = False

    @property
    def has_input(self) -> bool:
        """Whether some key, click or paste has yet to act."""
        return self._inputs_under_way > 0

    def must_wait(self, event: events.Event) -> bool:
        """Whether the event needs the result of some work that is about to finish."""
        return False

    @property
    def can_take_notes(self) -> bool:
        """Whether the input that has yet to act might write something that must not be lost."""
        return False

    def on_mount(self) -> None:
        self.run_worker(self._pass_input_on(), group="input")

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if isinstance(event, events.Key) and event.key == "ctrl+q":
            if self._is_quitting or not self.can_take_notes:
                self.exit()
                return
            self._is_quitting = True
        self._inputs_under_way += 1
        self._input.put_nowait(event)

    async def _pass_input_on(self) -> None:
        is_at_rest = False
        while True:
            event = await self._input.get()
            while self.must_wait(event):
                is_at_rest = False
                await asyncio.sleep(_POLL_SECONDS)
            if not is_at_rest:
                await self._come_to_rest()
            self.call_later(self._hand_over, event)
            await self._come_to_rest()
            self._inputs_under_way -= 1
            is_at_rest = self.has_input  # In a burst, nothing else runs before the next input is taken.

    async def _hand_over(self, event: events.Event) -> None:
        if isinstance(event, events.MouseEvent):
            under, _ = next(iter(self.screen.get_widgets_at(event.x, event.y)), (self.screen, None))
            if not under.is_attached:
                return  # The widget is still drawn, but the click before removed it.
        await super().on_event(event)

    async def _come_to_rest(self) -> None:
        """Wait until the messages in flight, and those that they lead to, have been handled."""
        for _ in range(_MOST_ROUNDS):
            screen, focused = self.screen, self.focused
            for node in (focused or screen).ancestors_with_self:
                await _caught_up(node)
            waiting = [node for node in self.screen.walk_children(with_self=True) if node.message_queue_size]
            for node in waiting:
                await _caught_up(node)
            if not (waiting or self.message_queue_size) and (screen, focused) == (self.screen, self.focused):
                return


async def _caught_up(node: MessagePump) -> None:
    """Wait until the node has handled what it has been sent so far, or has been removed."""
    reached = asyncio.Event()

    def removed(_: object) -> None:
        reached.set()

    # Unlike a method, a function given to `call_later` would have its signature inspected each time.
    if not node.post_message(events.Callback(reached.set)):
        return
    if isinstance(node, App):
        await reached.wait()
    else:
        task = node.task
        task.add_done_callback(removed)
        await reached.wait()
        task.remove_done_callback(removed)
