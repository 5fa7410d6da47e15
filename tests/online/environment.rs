//! The program's environment: certificate authorities, proxies, and a terminal.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::nginx::{Nginx, free_port};
use crate::process::with_default_signals;

const PROXY_VARIABLES: [&str; 4] = ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"];

fn start<'a>(
    gemlock: &'a Program,
    name: &str,
    line: &str,
    variables: &[(&str, &str)],
) -> Process<'a> {
    let mut command = gemlock.command(line);
    for variable in PROXY_VARIABLES {
        command.env_remove(variable).env_remove(variable.to_lowercase());
    }
    command.envs(variables.iter().copied());
    Process::spawn(gemlock, name, command)
}

/// Writes `cert.pem` and `key.pem` for 127.0.0.1. The certificate is its own authority.
fn write_certificate(gemlock: &Program) {
    let line = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    let mut openssl = Command::new("openssl");
    openssl.args(line.split_whitespace()).current_dir(gemlock.path(""));
    RunOutput::from(openssl.output().unwrap()).exits(0);
}

#[test]
fn a_private_authority_is_trusted_once_it_is_named() {
    let gemlock = Program::new();
    write_certificate(&gemlock);
    let tls = format!("{LOOPBACK} --cert cert.pem --key key.pem");
    let (_relay, url) = Process::relay(&gemlock, "relay", &tls);
    let (host, watch) = (
        format!("host --headless --relay-only --relay {url}"),
        format!("watch {url}/a/ --headless"),
    );
    let trusting = [("SSL_CERT_FILE", "cert.pem")];
    let distrusting = [start(&gemlock, "a", &host, &[]), start(&gemlock, "b", &watch, &[])];
    start(&gemlock, "c", &host, &trusting).wait_for_stderr("this invite");
    // The relay has no broadcast, and can say so only over a connection that is trusted.
    start(&gemlock, "d", &watch, &trusting).wait_for_stderr("404");
    let [host, follower] = distrusting;
    host.wait().exits(2).prints_error("the relay cannot be reached").prints_error("SSL_CERT_FILE");
    follower.wait().exits(2).prints_error("certificate");
}

/// A proxy that tunnels to one port on loopback, whatever it is asked. Returns its port, and the head
/// of each request.
fn proxy(target: u16) -> (u16, Receiver<String>) {
    let (listener, (sender, heads)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let port = listener.local_addr().unwrap().port();
    let tunnel = move |mut client: TcpStream| -> io::Result<()> {
        let (mut request, mut head) = (BufReader::new(client.try_clone()?), String::new());
        while request.read_line(&mut head)? > 2 {}
        let mut server = TcpStream::connect(("127.0.0.1", target))?;
        match head.starts_with("CONNECT") {
            true => client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?,
            false => server.write_all(head.as_bytes())?,
        }
        let _ = sender.send(head);
        let mut answers = server.try_clone()?;
        std::thread::spawn(move || io::copy(&mut request, &mut server));
        std::thread::spawn(move || io::copy(&mut answers, &mut client));
        Ok(())
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|it| _ = tunnel(it)));
    (port, heads)
}

#[test]
fn relays_and_broadcasts_are_reached_through_the_proxy() {
    let gemlock = Program::new();
    let (_relay, url) = Process::relay(&gemlock, "relay", LOOPBACK);
    let relay_port = url.rsplit_once(':').unwrap().1.parse().unwrap();
    let nginx = Nginx::start(&gemlock, free_port());
    // Nothing listens at that URL, so only the proxy leads anywhere.
    let closed = format!("localhost:{}", free_port());
    for (target, line, success) in [
        (
            relay_port,
            format!("host --headless --relay-only --relay http://{closed}"),
            "this invite",
        ),
        (nginx.port, format!("watch http://{closed}/a/ --headless"), "404"),
    ] {
        let (port, heads) = proxy(target);
        let proxy = format!("http://me:p%40ss@127.0.0.1:{port}");
        start(&gemlock, "a", &line, &[("HTTP_PROXY", &proxy)]).wait_for_stderr(success);
        let head = heads.try_iter().find(|head| head.starts_with("CONNECT")).unwrap();
        assert!(head.contains(&closed) && head.contains("Basic bWU6cEBzcw=="), "{head}");
    }
}

#[test]
fn a_closed_terminal_is_a_quit_and_nohup_still_works() {
    let gemlock = Program::new();
    // The master side of a new pseudo-terminal counts as a terminal.
    let host = |name, script: &str| {
        let mut command = with_default_signals(&gemlock, "sh");
        let line = format!("host --headless --json --invite-file invite {LOOPBACK}");
        command.args(["-c", script, env!("CARGO_BIN_EXE_gemlock")]).args(line.split(' '));
        let mut host = Process::spawn(&gemlock, name, command);
        host.wait_for_stderr("this invite");
        host
    };
    let join = || {
        let mut guest = Process::peer(&gemlock, "guest", &format!("join invite {LOOPBACK}"));
        guest.wait_for_stderr("guest is in the lobby");
        guest
    };
    let (attached, guest) = (host("a", r#"exec "$0" "$@" >/dev/ptmx"#), join());
    attached.signal("HUP");
    attached.signal("HUP");
    guest.wait().exits(2).prints_error("the host has closed the lobby");
    attached.wait().exits(0);

    let detached = host("b", r#"exec nohup "$0" "$@" >/dev/ptmx"#);
    detached.signal("HUP");
    join();
}
