//! A backend for kira that speaks PulseAudio's protocol, which PipeWire serves too.
//!
//! kira's own backend links to ALSA, so a program with it cannot start where that library is missing,
//! as on most servers. This one needs only a socket.

use std::io::{BufReader, Read};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io, thread};

use gemlock_viewer::SAMPLE_RATE;
use kira::backend::{Backend, Renderer};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    self, AuthParams, AuthReply, ChannelMap, Command, CommandReply, CreatePlaybackStreamReply,
    PlaybackStreamParams, Prop, Props, ProtocolError, SampleFormat, SampleSpec, SetClientNameReply,
};

/// The window opens without sound if the server takes longer to answer.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(2);

/// From a cue to the loudspeaker. The server's own choice would be two seconds.
const LATENCY_MS: u32 = 50;

const CHANNELS: u8 = 2;
const FRAME_BYTES: u32 = CHANNELS as u32 * size_of::<f32>() as u32;

/// A longer request is answered in several blocks.
const BLOCK_FRAMES: u32 = 1024;

/// The connection to the server, which closes when this is dropped.
pub(super) struct PulseBackend {
    socket: UnixStream,
    version: u16,
}

impl Backend for PulseBackend {
    /// The server's socket. `None` is the one that the environment names.
    type Settings = Option<PathBuf>;
    type Error = ProtocolError;

    fn setup(path: Option<PathBuf>, _: usize) -> Result<(Self, u32), ProtocolError> {
        let path = path.or_else(pulseaudio::socket_path_from_env);
        let socket = UnixStream::connect(path.ok_or(io::Error::from(io::ErrorKind::NotFound))?)?;
        socket.set_read_timeout(Some(HANDSHAKE_TIMEOUT))?;
        let mut connection = Connection::new(&socket, protocol::MAX_VERSION)?;
        connection.handshake()?;
        socket.set_read_timeout(None)?;
        Ok((Self { socket, version: connection.version }, SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ProtocolError> {
        let mut connection = Connection::new(&self.socket, self.version)?;
        // PipeWire grants a stream only once a device is awake, so the window does not wait for that.
        thread::Builder::new().name("sound".to_owned()).spawn(move || connection.play(renderer))?;
        Ok(())
    }
}

impl Drop for PulseBackend {
    fn drop(&mut self) {
        // This ends the thread that plays.
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

struct Connection {
    socket: BufReader<UnixStream>,
    version: u16,
}

impl Connection {
    fn new(socket: &UnixStream, version: u16) -> io::Result<Self> {
        Ok(Self { socket: BufReader::new(socket.try_clone()?), version })
    }

    fn handshake(&mut self) -> Result<(), ProtocolError> {
        // The server wants a cookie's worth of bytes even if it goes by the user of the socket.
        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok());
        let reply: AuthReply = self.call(Command::Auth(AuthParams {
            version: self.version,
            supports_shm: false,
            supports_memfd: false,
            cookie: cookie.unwrap_or_else(|| vec![0; 256]),
        }))?;
        self.version = self.version.min(reply.version);
        let mut props = Props::new();
        props.set(Prop::ApplicationName, c"Gemlock");
        self.call::<SetClientNameReply>(Command::SetClientName(props)).map(drop)
    }

    /// Answers the server's requests for samples, until the connection closes.
    fn play(&mut self, mut renderer: Renderer) -> Result<(), ProtocolError> {
        let stream: CreatePlaybackStreamReply =
            self.call(Command::CreatePlaybackStream(stream_parameters()))?;
        let mut requested_bytes = stream.requested_bytes;
        loop {
            while requested_bytes >= FRAME_BYTES {
                let frames = (requested_bytes / FRAME_BYTES).min(BLOCK_FRAMES);
                let mut samples = vec![0.0; frames as usize * usize::from(CHANNELS)];
                renderer.on_start_processing();
                renderer.process(&mut samples, CHANNELS.into());
                let block: Vec<u8> = samples.into_iter().flat_map(f32::to_le_bytes).collect();
                protocol::write_memblock(self.socket.get_mut(), stream.channel, &block, 0)?;
                requested_bytes -= frames * FRAME_BYTES;
            }
            // The server also tells of underruns and of moves to another device, which need no answer.
            let message = self.read_message()?;
            if let Ok((_, Command::Request(request))) =
                Command::read_tag_prefixed(&mut message.as_slice(), self.version)
            {
                requested_bytes = requested_bytes.saturating_add(request.length);
            }
        }
    }

    fn call<R: CommandReply>(&mut self, command: Command) -> Result<R, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version)?;
        protocol::read_reply_message(&mut self.socket, self.version).map(|(_, reply)| reply)
    }

    /// Reads a message whole, so that one that is not understood does not garble the next.
    fn read_message(&mut self) -> Result<Vec<u8>, ProtocolError> {
        let length = protocol::read_descriptor(&mut self.socket)?.length;
        let mut message = Vec::new();
        self.socket.by_ref().take(length.into()).read_to_end(&mut message)?;
        Ok(message)
    }
}

fn stream_parameters() -> PlaybackStreamParams {
    let mut props = Props::new();
    props.set(Prop::MediaName, c"Sound effects");
    props.set(Prop::MediaRole, c"game");
    PlaybackStreamParams {
        sample_spec: SampleSpec {
            format: SampleFormat::Float32Le,
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: ChannelMap::stereo(),
        buffer_attr: BufferAttr {
            target_length: SAMPLE_RATE * LATENCY_MS / 1000 * FRAME_BYTES,
            ..Default::default()
        },
        flags: StreamFlags { adjust_latency: true, ..Default::default() },
        props,
        ..Default::default()
    }
}

#[cfg(test)]
mod tests;
