"""The server's connection between a browser and a kernel, made quick enough for a slider."""

import json
from typing import Any

from jupyter_server.services.kernels.connection.base import deserialize_msg_from_ws_v1
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from ..labs import COMM_PREFIX


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Passes on all but the "busy" that a message to a lab's own widget causes.

    At each change of status JupyterLab lays out its toolbar and fetches its icon again, which
    takes longer than painting the plots. A lab shows its own progress.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._sent_to_labs: set[str] = set()  # a status names its message, but not the widget

    def connect(self) -> Any:
        # TCP would hold each message until the one before is acknowledged, which the other side
        # puts off for 40 ms. A slider's answer is several messages, so every step would wait.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_incoming_message(self, incoming_msg: Any) -> None:
        super().handle_incoming_message(incoming_msg)
        if self.subprotocol:
            header, _, _, content = map(json.loads, deserialize_msg_from_ws_v1(incoming_msg)[1][:4])
        elif isinstance(incoming_msg, str):
            header, content = map(json.loads(incoming_msg).get, ("header", "content"))
        else:  # the older protocol with a buffer, such as an upload
            return
        if header["msg_type"] == "comm_msg" and content.get("comm_id", "").startswith(COMM_PREFIX):
            self._sent_to_labs.add(header["msg_id"])

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        _, parts = self.session.feed_identities(outgoing_msg)
        header, parent = map(self.session.unpack, parts[1:3])
        if header["msg_type"] == "status" and parent.get("msg_id") in self._sent_to_labs:
            self._sent_to_labs.remove(parent["msg_id"])  # its first status is "busy"
        else:
            super().handle_outgoing_message(stream, outgoing_msg)
