//! A real nginx on loopback, which serves a test's folder `www`.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::process::Process;
use crate::program::Program;

const DOCS: &str = include_str!("../docs/spectating.md");

/// A running nginx. Dropping it kills it.
pub(crate) struct Nginx<'a> {
    _process: Process<'a>,
    pub(crate) port: u16,
}

pub(crate) fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl<'a> Nginx<'a> {
    /// While the file `www/broken` exists, nginx answers 503. While `www/cached` exists, it acts as a
    /// cache that has kept a 404, which only `Cache-Control: no-cache` gets past. `/final/` has the
    /// configuration from the docs.
    pub(crate) fn start(gemlock: &'a Program, port: u16) -> Self {
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path .;"))
            .concat();
        let documented = DOCS.split("```").find_map(|block| block.strip_prefix("nginx")).unwrap();
        gemlock.write("nginx.conf", format!(
            "daemon off; master_process off; pid nginx.pid; events {{ worker_connections 900; }}
            http {{ {temporary} access_log access.log;
                types {{ text/html html; text/javascript js; application/wasm wasm; }}
                server {{ listen 127.0.0.1:{port}; root www; if (-f $document_root/broken) {{ return 503; }}
                    if (-f $document_root/cached) {{ set $stale 1; }}
                    if ($http_cache_control = no-cache) {{ set $stale 0; }}
                    if ($stale) {{ return 404; }}
                    uninitialized_variable_warn off;
                    {documented} }} }}"
        ));
        // Debian keeps it where only root's PATH looks.
        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut command = Command::new("nginx");
        command
            .env("PATH", path)
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(gemlock.path(""));
        let mut process = Process::spawn(gemlock, "nginx", command);
        process.wait_until("port", |_| TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { _process: process, port }
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }
}
