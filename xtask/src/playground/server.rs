//! Serving a folder to this machine only.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

/// The endings of the files that are served, and their media types.
const KINDS: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript"),
    (".mjs", "text/javascript"),
    (".wasm", "application/wasm"),
];

/// More than any browser's request takes, in bytes.
const MAX_REQUEST: u64 = 64 << 10;

pub(super) struct Server(TcpListener);

impl Server {
    /// Port 0 picks a free one.
    pub(super) fn listen(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        listener.map(Self).with_context(|| format!("cannot listen on port {port}; choose another with --port"))
    }

    pub(super) fn address(&self) -> Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Serves until the process ends.
    pub(super) fn serve(self, site: PathBuf) {
        for stream in self.0.incoming().flatten() {
            let site = site.clone();
            // Browsers open spare connections and say nothing on them, so each has a thread.
            std::thread::spawn(move || answer(&stream, &site));
        }
    }
}

fn answer(mut stream: &TcpStream, site: &Path) -> io::Result<()> {
    let lines = BufReader::new(stream.take(MAX_REQUEST)).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let file = head.first().and_then(|line| requested_file(line));
    let (status, kind, body) = match file.and_then(|(name, kind)| Some((kind, std::fs::read(site.join(name)).ok()?))) {
        Some((kind, body)) => ("200 OK", kind, body),
        None => ("404 Not Found", "text/plain", b"Not found\n".to_vec()),
    };
    write!(stream, "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n", body.len())?;
    // Only an isolated page gets a clock that is fine enough for the stages of a small world's step.
    stream.write_all(b"Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Embedder-Policy: require-corp\r\n")?;
    stream.write_all(b"Cache-Control: no-cache\r\nConnection: close\r\n\r\n")?;
    stream.write_all(&body)
}

/// The name and media type of the file that a request line asks for, if it lies within the folder.
fn requested_file(line: &str) -> Option<(&str, &'static str)> {
    let path = line.strip_prefix("GET /")?.split([' ', '?']).next()?;
    let path = if path.is_empty() { "index.html" } else { path };
    let (_, kind) = KINDS.into_iter().find(|(ending, _)| path.ends_with(ending))?;
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_))).then_some((path, kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_files_of_the_site_are_served() {
        assert_eq!(requested_file("GET /?x=1 HTTP/1.1").unwrap().0, "index.html");
        assert_eq!(requested_file("GET /playground_bg.wasm HTTP/1.1").unwrap().1, "application/wasm");
        for path in ["Cargo.toml", "../index.html", "a/../../index.html", "/index.html"] {
            assert_eq!(requested_file(&format!("GET /{path} HTTP/1.1")), None);
        }
        assert_eq!(requested_file("PUT /index.html HTTP/1.1"), None);
    }
}
