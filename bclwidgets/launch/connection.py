"""The server's connection between a browser and a kernel, made quick enough for a slider."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    def connect(self) -> Any:
        # TCP would hold each message until the one before is acknowledged, which the other side
        # puts off for 40 ms. A slider's answer is several messages, so every step would wait.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Pass on all but the "busy" that a widget's message causes.

        At each change of status JupyterLab lays out its toolbar and fetches its icon again, which
        takes longer than painting the plots. A lab shows its own progress.
        """
        _, parts = self.session.feed_identities(outgoing_msg)
        header, parent, _metadata, content = parts[1:5]
        unpack = self.session.unpack
        if not (
            unpack(header)["msg_type"] == "status"
            and unpack(parent).get("msg_type") == "comm_msg"
            and unpack(content)["execution_state"] == "busy"
        ):
            super().handle_outgoing_message(stream, outgoing_msg)
