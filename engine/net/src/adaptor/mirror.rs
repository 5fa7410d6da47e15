//! ggrs keeps the fields of its `Message` private. These types have the same serde shape, which is
//! enough to read one and to build one.

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Message {
    header: MessageHeader,
    pub(super) body: Body,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct MessageHeader {
    magic: u16,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Body {
    SyncRequest { random_request: u32 },
    SyncReply { random_reply: u32 },
    Input(Input),
    InputAck { ack_frame: i32 },
    QualityReport { frame_advantage: i16, ping: u128 },
    QualityReply { pong: u128 },
    ChecksumReport { checksum: u128, frame: i32 },
    KeepAlive,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Input {
    pub(super) peer_connect_status: Vec<ConnectionStatus>,
    pub(super) disconnect_requested: bool,
    pub(super) start_frame: i32,
    pub(super) ack_frame: i32,
    pub(super) bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ConnectionStatus {
    pub(super) disconnected: bool,
    pub(super) last_frame: i32,
}

impl Message {
    /// ggrs wants one constant magic number from each endpoint.
    pub(super) fn new(body: Body) -> Self {
        Self { header: MessageHeader { magic: 1 }, body }
    }

    pub(super) fn read(message: &ggrs::Message) -> Self {
        let bytes = postcard::to_stdvec(message).expect("postcard can write every field");
        postcard::from_bytes(&bytes).expect("the mirror matches the pinned ggrs")
    }

    pub(super) fn build(&self, scratch: &mut Vec<u8>) -> ggrs::Message {
        scratch.clear();
        postcard::to_io(self, &mut *scratch).expect("postcard can write every field");
        postcard::from_bytes(scratch).expect("the mirror matches the pinned ggrs")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// ggrs's own `Debug` shows that each value lands in the field of the same name.
    #[test]
    fn every_kind_of_message_is_built_and_read_field_for_field() {
        let input = Input {
            peer_connect_status: vec![ConnectionStatus { disconnected: true, last_frame: 5 }],
            disconnect_requested: true,
            start_frame: 6,
            ack_frame: -1,
            bytes: vec![0xab, 7],
        };
        let cases = [
            (Body::SyncRequest { random_request: 3 }, "SyncRequest { random_request: 3 }"),
            (Body::SyncReply { random_reply: 4 }, "SyncReply { random_reply: 4 }"),
            (
                Body::Input(input),
                "Input { peer_connect_status: [ConnectionStatus { disconnected: true, last_frame: \
                 5 }], disconnect_requested: true, start_frame: 6, ack_frame: -1, bytes: 0xab07 }",
            ),
            (Body::InputAck { ack_frame: 8 }, "InputAck { ack_frame: 8 }"),
            (Body::QualityReport { frame_advantage: -9, ping: 10 }, "advantage: -9, ping: 10 }"),
            (Body::QualityReply { pong: 11 }, "QualityReply { pong: 11 }"),
            (Body::ChecksumReport { checksum: 12, frame: 13 }, "{ checksum: 12, frame: 13 }"),
            (Body::KeepAlive, "MessageHeader { magic: 1 }, body: KeepAlive"),
        ];
        for (body, expected) in cases {
            let mirror = Message::new(body);
            let real = mirror.build(&mut Vec::new());
            assert!(format!("{real:?}").contains(expected), "{real:?}");
            assert_eq!(Message::read(&real), mirror);
        }
    }
}
