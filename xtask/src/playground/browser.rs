//! Headless Chromium, driven through chromedriver's WebDriver protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

/// How long anything may take. With no graphics card, a frame of a large demo takes a good part of a second.
pub(super) const PATIENCE: Duration = Duration::from_secs(90);

const FLAGS: &str = "--headless --window-size=1400,1000 --use-angle=swiftshader --enable-unsafe-swiftshader \
    --no-first-run --disable-quic --disable-background-networking --disable-component-update --disable-sync";

pub(super) struct Browser {
    driver: Child,
    port: u16,
    /// The path of the session, once there is one.
    session: String,
}

impl Browser {
    pub(super) fn start(downloads: &Path) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let driver = Command::new("chromedriver").arg(format!("--port={port}")).stdout(Stdio::null()).spawn();
        let driver =
            driver.context("cannot start chromedriver: install it and Chromium (on Debian, chromium-driver)")?;
        let mut browser = Self { driver, port, session: String::new() };
        let start = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            ensure!(start.elapsed() < PATIENCE, "chromedriver does not listen on port {port}");
            std::thread::sleep(Duration::from_millis(50));
        }
        // Chromium's sandbox refuses to run as root.
        let flags: Vec<_> = FLAGS.split_whitespace().chain(is_root().then_some("--no-sandbox")).collect();
        let options = json!({"args": flags, "prefs": {"download.default_directory": downloads}});
        let wishes = json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let session = browser.post("/session", json!({"capabilities": {"alwaysMatch": wishes}}))?;
        browser.session = format!("/session/{}", session["sessionId"].as_str().context("the session has no id")?);
        Ok(browser)
    }

    pub(super) fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.request("POST", path, &body.to_string())
    }

    pub(super) fn screenshot(&self, file: &Path) -> Result<()> {
        let png = base64(self.request("GET", "/screenshot", "")?.as_str().context("the screenshot is no text")?);
        std::fs::write(file, png).with_context(|| format!("cannot write {}", file.display()))
    }

    fn request(&self, method: &str, path: &str, body: &str) -> Result<Value> {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        let head = format!("{method} {}{path} HTTP/1.1\r\nHost: 127.0.0.1:{}", self.session, self.port);
        stream.write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;

        let mut reader = BufReader::new(stream);
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length =
            head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
        let length = length.with_context(|| format!("chromedriver did not answer {path}"))?;
        let value = serde_json::from_reader::<_, Value>(reader.take(length))?["value"].take();
        if value["error"].is_string() {
            bail!("chromedriver refused {path}: {}", value["message"]);
        }
        Ok(value)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session closes Chromium. Either may have gone already.
        self.request("DELETE", "", "").ok();
        self.driver.kill().and_then(|()| self.driver.wait()).ok();
    }
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

fn base64(text: &str) -> Vec<u8> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits: Vec<_> = text.bytes().filter_map(|byte| DIGITS.iter().position(|&digit| digit == byte)).collect();
    let decode = |group: &[usize]| {
        let bits = group.iter().fold(0, |bits, &digit| bits << 6 | digit as u32) << (6 * (4 - group.len()));
        bits.to_be_bytes().into_iter().take(group.len()).skip(1)
    };
    digits.chunks(4).flat_map(decode).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_is_decoded_with_any_padding() {
        assert_eq!(["am9zdGxl", "am9zdGw=", "am9zdA=="].map(super::base64), [&b"jostle"[..], b"jostl", b"jost"]);
    }
}
