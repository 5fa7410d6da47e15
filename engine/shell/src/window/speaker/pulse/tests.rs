use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{self, Child, Stdio};
use std::time::Instant;

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings, Frame};
use tempfile::TempDir;

use super::*;

/// A PulseAudio server of our own, with the null sinks `speakers` and `headphones`.
struct Server {
    process: Child,
    folder: TempDir,
}

impl Server {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = isolated(folder.path(), "pulseaudio");
        command.args(["-n", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no"]);
        for sink in ["speakers", "headphones"] {
            command.arg(format!(
                "--load=module-null-sink sink_name={sink} format=float32le rate=44100 norewinds=1"
            ));
        }
        command.arg("--load=module-native-protocol-unix auth-anonymous=1").stderr(Stdio::null());
        let server = Self { process: command.spawn().expect("PulseAudio is installed"), folder };
        wait_until("server", || server.pactl("list short sinks").contains("headphones"));
        server
    }

    fn socket(&self) -> PathBuf {
        self.folder.path().join("pulse/native")
    }

    fn client(&self, program: &str) -> process::Command {
        let mut command = isolated(self.folder.path(), program);
        command.env("PULSE_SERVER", self.socket());
        command
    }

    fn pactl(&self, line: &str) -> String {
        let output = self.client("pactl").args(line.split(' ')).output();
        String::from_utf8(output.expect("pactl is installed").stdout).unwrap()
    }

    /// Whether the sink plays this frame for a second in all, within the next twenty.
    fn plays(&self, sink: &str, frame: Frame) -> bool {
        let mut command = self.client("parec");
        command.args(["--format=float32le", "--rate=44100", "--channels=2", "--latency-msec=50"]);
        command.arg(format!("--device={sink}.monitor")).stdout(Stdio::piped());
        let mut recorder = command.spawn().unwrap();
        let mut recording = BufReader::new(recorder.stdout.take().unwrap());
        let next = || {
            let mut bytes = [0; 8];
            recording.read_exact(&mut bytes).ok().map(|()| bytes)
        };
        let wanted = [frame.left.to_le_bytes(), frame.right.to_le_bytes()].concat();
        let frames = std::iter::from_fn(next).take(20 * 44_100);
        let is_heard = frames.filter(|bytes| *bytes == *wanted).nth(44_100).is_some();
        recorder.kill().unwrap();
        recorder.wait().unwrap();
        is_heard
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// A command that knows nothing of the desktop's session.
fn isolated(home: &Path, program: &str) -> process::Command {
    let mut command = process::Command::new(program);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.env("HOME", home).env("XDG_RUNTIME_DIR", home).env("TMPDIR", home);
    command
}

#[track_caller]
fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "no {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

fn connect(socket: PathBuf) -> Result<AudioManager<PulseBackend>, ProtocolError> {
    AudioManager::new(AudioManagerSettings { backend_settings: Some(socket), ..Default::default() })
}

#[test]
fn samples_reach_the_server_and_follow_the_stream_to_another_device() {
    let server = Server::start();
    let mut manager = connect(server.socket()).unwrap();
    let frame = Frame::new(0.25, -0.5);
    let sound = StaticSoundData {
        sample_rate: SAMPLE_RATE,
        frames: [frame; 1000].into(),
        settings: Default::default(),
        slice: None,
    };
    manager.play(sound.loop_region(..)).unwrap();
    assert!(server.plays("speakers", frame));
    let streams = server.pactl("list short sink-inputs");
    assert!(streams.contains("float32le 2ch 44100Hz"), "{streams}");

    server.pactl("move-sink-input 0 headphones");
    assert!(server.plays("headphones", frame));

    drop(manager);
    wait_until("end of the stream", || server.pactl("list short sink-inputs").is_empty());
}

#[test]
fn a_server_that_is_missing_or_hangs_is_an_error() {
    let folder = TempDir::new().unwrap();
    let socket = folder.path().join("native");
    let failure = || match connect(socket.clone()) {
        Err(ProtocolError::Io(error)) => Some(error.kind()),
        _ => None,
    };
    assert_eq!(failure(), Some(io::ErrorKind::NotFound));
    let _never_accepts = UnixListener::bind(&socket).unwrap();
    assert_eq!(failure(), Some(io::ErrorKind::WouldBlock));
}
