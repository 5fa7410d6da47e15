//! One connection to a peer. Each end's first stream carries its lobby messages, and each later
//! stream one transfer, such as a state image.

use std::time::Duration;

use bytes::Bytes;
use gemlock_core::Key;
use gemlock_net::lobby::{Link, MAX_MESSAGE_BYTES, MAX_STRANGER_BYTES};
use gemlock_net::{MAX_PACKET_BYTES, MAX_PARCEL_BYTES, RateLimit};
use iroh::endpoint::{Connection, ConnectionError, RecvStream, VarInt};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, Timeout, sleep, timeout};

use crate::endpoint::remote_key;

/// A peer that leaves this many messages unread loses its connection.
const MAX_QUEUED_MESSAGES: usize = 128;
/// Further transfers are dropped, and the session requests them again.
const MAX_QUEUED_TRANSFERS: usize = 32;

/// The rate at which one connection is read. The rest waits in QUIC's bounded buffers.
const MESSAGES_PER_SECOND: u32 = 200;
const TRANSFERS_PER_SECOND: u32 = 200;
const DATAGRAMS_PER_SECOND: u32 = 2000;

/// How long the last messages may take to arrive when we leave.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(700);

/// The code that closes a connection for which a newer one of the same key has come.
const REPLACED: VarInt = VarInt::from_u32(1);

/// What the connection and dial tasks report to the mesh. A `usize` is a connection's id.
pub(crate) enum ConnectionEvent {
    Opened(Connection),
    Rejected(Key),
    Message(Key, usize, Vec<u8>),
    Transfer(Key, Vec<u8>),
    Closed { key: Key, id: usize, was_replaced: bool },
}

/// The bounded queues into the mesh. They serve waiting connections in turn.
#[derive(Clone)]
pub(crate) struct Inbox {
    pub(crate) events: mpsc::Sender<ConnectionEvent>,
    pub(crate) datagrams: mpsc::Sender<(Key, Bytes)>,
}

pub(crate) struct PeerConnection {
    pub(crate) quic: Connection,
    pub(crate) opened: Instant,
    messages: mpsc::Sender<Vec<u8>>,
    transfers: mpsc::Sender<Vec<u8>>,
    is_member: watch::Sender<bool>,
    task: JoinHandle<()>,
}

impl PeerConnection {
    pub(crate) fn new(connection: Connection, is_member: bool, inbox: Inbox) -> Self {
        let (messages, queued_messages) = mpsc::channel(MAX_QUEUED_MESSAGES);
        let (transfers, queued_transfers) = mpsc::channel(MAX_QUEUED_TRANSFERS);
        let (is_member, membership) = watch::channel(is_member);
        let served = connection.clone();
        let task = tokio::spawn(async move {
            tokio::select! {
                _ = write(&served, queued_messages, queued_transfers) => {}
                _ = read(&served, membership, &inbox) => {}
            }
            let was_replaced = matches!(served.close_reason(),
                Some(ConnectionError::ApplicationClosed(close)) if close.error_code == REPLACED);
            served.close(0_u32.into(), b"");
            let (key, id) = (remote_key(&served), served.stable_id());
            let _ = inbox.events.send(ConnectionEvent::Closed { key, id, was_replaced }).await;
        });
        Self { quic: connection, opened: Instant::now(), messages, transfers, is_member, task }
    }

    pub(crate) fn set_member(&self, is_member: bool) {
        self.is_member.send_if_modified(|old| std::mem::replace(old, is_member) != is_member);
    }

    pub(crate) fn send_message(&self, message: Vec<u8>) {
        if self.messages.try_send(message).is_err() {
            self.close();
        }
    }

    pub(crate) fn send_transfer(&self, transfer: Vec<u8>) {
        let _ = self.transfers.try_send(transfer);
    }

    /// The round-trip time and kind of the path in use.
    pub(crate) fn link(&self) -> Option<Link> {
        let paths = self.quic.paths();
        let path = paths.iter().find(|path| path.is_selected()).or_else(|| paths.iter().next())?;
        let round_trip_ms = path.rtt().as_millis().try_into().unwrap_or(u16::MAX);
        Some(Link { key: remote_key(&self.quic), round_trip_ms, is_direct: path.is_ip() })
    }

    pub(crate) fn close(&self) {
        self.quic.close(0_u32.into(), b"");
    }

    /// Closes the connection, and signals to the other end that a newer one has replaced it.
    pub(crate) fn close_as_replaced(&self) {
        self.quic.close(REPLACED, b"");
    }

    /// Flushes the queued messages. The future ends when they have arrived, or on a timeout.
    pub(crate) fn finish(self) -> Timeout<JoinHandle<()>> {
        timeout(FLUSH_TIMEOUT, self.task)
    }
}

/// Ends with the connection, or once the queue is closed and its messages have arrived.
async fn write(
    connection: &Connection,
    mut messages: mpsc::Receiver<Vec<u8>>,
    mut transfers: mpsc::Receiver<Vec<u8>>,
) -> Option<()> {
    let mut stream = connection.open_uni().await.ok()?;
    let write_messages = async {
        while let Some(message) = messages.recv().await {
            let framed = [&(message.len() as u32).to_le_bytes()[..], &message].concat();
            stream.write_all(&framed).await.ok()?;
        }
        stream.finish().ok()?;
        stream.stopped().await.ok().map(drop)
    };
    let write_transfers = async {
        while let Some(transfer) = transfers.recv().await {
            // A stream that is dropped is finished.
            connection.open_uni().await.ok()?.write_all(&transfer).await.ok()?;
        }
        std::future::pending().await
    };
    tokio::select! { end = write_messages => end, end = write_transfers => end }
}

/// Ends when the connection does, or when the peer breaks a bound.
async fn read(
    connection: &Connection,
    membership: watch::Receiver<bool>,
    inbox: &Inbox,
) -> Option<()> {
    let key = remote_key(connection);
    let read_datagrams = async {
        let mut throttle = Throttle::new(DATAGRAMS_PER_SECOND);
        while let Ok(datagram) = connection.read_datagram().await {
            if *membership.borrow() && datagram.len() <= MAX_PACKET_BYTES {
                let _ = inbox.datagrams.send((key, datagram)).await;
            }
            throttle.wait().await;
        }
        // The messages that came before the end are still to be read.
        std::future::pending().await
    };
    let read_transfers = async {
        let (mut throttle, mut membership) =
            (Throttle::new(TRANSFERS_PER_SECOND), membership.clone());
        while membership.wait_for(|is_member| *is_member).await.is_ok()
            && let Ok(mut stream) = connection.accept_uni().await
        {
            if let Ok(transfer) = stream.read_to_end(MAX_PARCEL_BYTES).await {
                let _ = inbox.events.send(ConnectionEvent::Transfer(key, transfer)).await;
            }
            throttle.wait().await;
        }
        std::future::pending().await
    };
    let read_streams = async {
        let mut stream = connection.accept_uni().await.ok()?;
        let read_messages = async {
            let mut throttle = Throttle::new(MESSAGES_PER_SECOND);
            loop {
                let message = read_message(&mut stream, &membership).await?;
                inbox
                    .events
                    .send(ConnectionEvent::Message(key, connection.stable_id(), message))
                    .await
                    .ok()?;
                throttle.wait().await;
            }
        };
        tokio::select! { end = read_messages => end, end = read_transfers => end }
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

/// Holds a read loop to a rate, after a burst of one second's worth.
struct Throttle {
    limit: RateLimit,
    started: Instant,
}

impl Throttle {
    fn new(per_second: u32) -> Self {
        let limit = RateLimit::new(per_second, Duration::from_secs(1), per_second);
        Self { limit, started: Instant::now() }
    }

    async fn wait(&mut self) {
        let delay = self.limit.reserve(self.started.elapsed());
        if !delay.is_zero() {
            sleep(delay).await;
        }
    }
}
