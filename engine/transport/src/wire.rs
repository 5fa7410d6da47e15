//! One connection. Each end's first stream holds its lobby messages, each later one a parcel.

use std::time::Duration;

use bytes::Bytes;
use gemlock_core::Key;
use gemlock_net::lobby::{Link, MAX_MESSAGE_BYTES, MAX_STRANGER_BYTES};
use gemlock_net::{MAX_PACKET_BYTES, MAX_PARCEL_BYTES};
use iroh::endpoint::{Connection, ConnectionError, RecvStream, SendStream, VarInt};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};

/// A peer that leaves so many messages unread loses its connection.
const MAX_QUEUED_MESSAGES: usize = 128;
/// Further parcels are dropped, and the session asks for them again.
const MAX_QUEUED_PARCELS: usize = 32;

/// What is read from one connection in a second. The rest waits in QUIC's bounded buffers.
const MESSAGES_PER_SECOND: u32 = 200;
const PARCELS_PER_SECOND: u32 = 200;
const DATAGRAMS_PER_SECOND: u32 = 2000;

/// How long the last messages may take to arrive when we leave.
const FAREWELL: Duration = Duration::from_millis(700);

/// The code that closes a connection for which a newer one of the same key has come.
const REPLACED: VarInt = VarInt::from_u32(1);

/// What the tasks of the mesh tell it. A number is a connection's id.
pub(crate) enum Note {
    Opened(Connection),
    Rejected(Key),
    Message(Key, usize, Vec<u8>),
    Parcel(Key, Vec<u8>),
    Closed { key: Key, id: usize, was_replaced: bool },
}

/// The bounded queues into the driver. They serve waiting connections in turn.
#[derive(Clone)]
pub(crate) struct Inbox {
    pub(crate) notes: mpsc::Sender<Note>,
    pub(crate) datagrams: mpsc::Sender<(Key, Bytes)>,
}

pub(crate) struct Wire {
    pub(crate) connection: Connection,
    pub(crate) opened: Instant,
    messages: mpsc::Sender<Vec<u8>>,
    parcels: mpsc::Sender<Vec<u8>>,
    is_member: watch::Sender<bool>,
    task: JoinHandle<()>,
}

pub(crate) fn key_of(connection: &Connection) -> Key {
    Key(*connection.remote_id().as_bytes())
}

impl Wire {
    pub(crate) fn new(connection: Connection, is_member: bool, inbox: Inbox) -> Self {
        let (messages, queued_messages) = mpsc::channel(MAX_QUEUED_MESSAGES);
        let (parcels, queued_parcels) = mpsc::channel(MAX_QUEUED_PARCELS);
        let (is_member, membership) = watch::channel(is_member);
        let served = connection.clone();
        let task = tokio::spawn(async move {
            tokio::select! {
                _ = write(&served, queued_messages, queued_parcels) => {}
                _ = read(&served, membership, &inbox) => {}
            }
            let was_replaced = matches!(served.close_reason(),
                Some(ConnectionError::ApplicationClosed(close)) if close.error_code == REPLACED);
            served.close(0_u32.into(), b"");
            let (key, id) = (key_of(&served), served.stable_id());
            let _ = inbox.notes.send(Note::Closed { key, id, was_replaced }).await;
        });
        Self { connection, opened: Instant::now(), messages, parcels, is_member, task }
    }

    pub(crate) fn set_member(&self, is_member: bool) {
        self.is_member.send_if_modified(|old| std::mem::replace(old, is_member) != is_member);
    }

    pub(crate) fn send_message(&self, message: Vec<u8>) {
        if self.messages.try_send(message).is_err() {
            self.cut();
        }
    }

    pub(crate) fn send_parcel(&self, parcel: Vec<u8>) {
        let _ = self.parcels.try_send(parcel);
    }

    /// Datagrams that are handed over together share a packet.
    pub(crate) fn send_datagrams(&self, datagrams: &[Bytes]) {
        let _ = self.connection.send_many_datagrams(datagrams);
    }

    /// The round trip of the path in use.
    pub(crate) fn link(&self) -> Option<Link> {
        let paths = self.connection.paths();
        let path = paths.iter().find(|path| path.is_selected()).or_else(|| paths.iter().next())?;
        let round_trip_ms = path.rtt().as_millis().try_into().unwrap_or(u16::MAX);
        Some(Link { key: key_of(&self.connection), round_trip_ms, is_direct: path.is_ip() })
    }

    pub(crate) fn cut(&self) {
        self.connection.close(0_u32.into(), b"");
    }

    /// Cuts it, and tells the other end that a newer connection has its place.
    pub(crate) fn cut_as_replaced(&self) {
        self.connection.close(REPLACED, b"");
    }

    /// Lets the queued messages go out. The future ends when they have arrived, or soon.
    pub(crate) fn finish(self) -> impl Future<Output = ()> {
        let farewell = timeout(FAREWELL, self.task);
        async { drop(farewell.await) }
    }
}

/// Ends when the connection does, or once the wire is gone and its messages have arrived.
async fn write(
    connection: &Connection,
    mut messages: mpsc::Receiver<Vec<u8>>,
    mut parcels: mpsc::Receiver<Vec<u8>>,
) -> Option<()> {
    let mut stream: SendStream = connection.open_uni().await.ok()?;
    let write_messages = async {
        while let Some(message) = messages.recv().await {
            let framed = [&(message.len() as u32).to_le_bytes()[..], &message].concat();
            stream.write_all(&framed).await.ok()?;
        }
        stream.finish().ok()?;
        stream.stopped().await.ok().map(drop)
    };
    let write_parcels = async {
        while let Some(parcel) = parcels.recv().await {
            // A stream that is dropped is finished.
            connection.open_uni().await.ok()?.write_all(&parcel).await.ok()?;
        }
        std::future::pending().await
    };
    tokio::select! { end = write_messages => end, end = write_parcels => end }
}

/// Ends when the connection does, or when the peer breaks a bound.
async fn read(
    connection: &Connection,
    membership: watch::Receiver<bool>,
    inbox: &Inbox,
) -> Option<()> {
    let key = key_of(connection);
    let read_datagrams = async {
        let mut pace = Pace::new(DATAGRAMS_PER_SECOND);
        while let Ok(datagram) = connection.read_datagram().await {
            if *membership.borrow() && datagram.len() <= MAX_PACKET_BYTES {
                let _ = inbox.datagrams.send((key, datagram)).await;
            }
            pace.step().await;
        }
        // The messages that came before the end are still to be read.
        std::future::pending().await
    };
    let read_parcels = async {
        let (mut pace, mut membership) = (Pace::new(PARCELS_PER_SECOND), membership.clone());
        while membership.wait_for(|is_member| *is_member).await.is_ok()
            && let Ok(mut stream) = connection.accept_uni().await
        {
            if let Ok(parcel) = stream.read_to_end(MAX_PARCEL_BYTES).await {
                let _ = inbox.notes.send(Note::Parcel(key, parcel)).await;
            }
            pace.step().await;
        }
        std::future::pending().await
    };
    let read_streams = async {
        let mut stream = connection.accept_uni().await.ok()?;
        let read_messages = async {
            let mut pace = Pace::new(MESSAGES_PER_SECOND);
            loop {
                let message = read_message(&mut stream, &membership).await?;
                inbox.notes.send(Note::Message(key, connection.stable_id(), message)).await.ok()?;
                pace.step().await;
            }
        };
        tokio::select! { end = read_messages => end, end = read_parcels => end }
    };
    tokio::select! { end = read_streams => end, end = read_datagrams => end }
}

async fn read_message(
    stream: &mut RecvStream,
    membership: &watch::Receiver<bool>,
) -> Option<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.ok()?;
    let limit = if *membership.borrow() { MAX_MESSAGE_BYTES } else { MAX_STRANGER_BYTES };
    let length = Some(u32::from_le_bytes(length) as usize).filter(|length| *length <= limit)?;
    let mut message = vec![0; length];
    stream.read_exact(&mut message).await.ok()?;
    Some(message)
}

/// Holds a loop to so many turns a second.
struct Pace {
    limit: u32,
    turns: u32,
    since: Instant,
}

impl Pace {
    fn new(limit: u32) -> Self {
        Self { limit, turns: 0, since: Instant::now() }
    }

    async fn step(&mut self) {
        self.turns += 1;
        if self.turns == self.limit {
            sleep_until(self.since + Duration::from_secs(1)).await;
            *self = Self::new(self.limit);
        }
    }
}
