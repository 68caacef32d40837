//! Headless Chromium, driven through chromedriver.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fantoccini::error::CmdError;
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use url::{ParseError, Url};

/// How long anything may take. With no graphics card, a frame of a large demo takes a good part of a second.
pub(super) const PATIENCE: Duration = Duration::from_secs(90);

const FLAGS: &str = "--headless --window-size=1400,1000 --use-angle=swiftshader --enable-unsafe-swiftshader \
    --no-first-run --disable-quic --disable-background-networking --disable-component-update --disable-sync";

pub(super) struct Browser {
    client: Client,
    runtime: Runtime,
    _driver: Driver,
}

/// chromedriver, which ends when this is dropped.
struct Driver(Child);

impl Browser {
    pub(super) fn start(downloads: &Path) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let driver = Command::new("chromedriver").arg(format!("--port={port}")).stdout(Stdio::null()).spawn();
        let driver =
            Driver(driver.context("cannot start chromedriver: install it and Chromium (on Debian, chromium-driver)")?);
        let start = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            ensure!(start.elapsed() < PATIENCE, "chromedriver does not listen on port {port}");
            std::thread::sleep(Duration::from_millis(50));
        }
        // Chromium's sandbox refuses to run as root.
        let flags: Vec<_> = FLAGS.split_whitespace().chain(is_root().then_some("--no-sandbox")).collect();
        let options = json!({"args": flags, "prefs": {"download.default_directory": downloads}});
        let wishes = json!({"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let (runtime, mut builder) =
            (Builder::new_current_thread().enable_all().build()?, ClientBuilder::new(HttpConnector::new()));
        builder.capabilities(serde_json::from_value(wishes)?);
        let client = runtime.block_on(builder.connect(&format!("http://127.0.0.1:{port}")))?;
        Ok(Self { client, runtime, _driver: driver })
    }

    /// Gives a command, and waits for its answer.
    pub(super) fn ask<T>(&self, command: impl AsyncFnOnce(&Client) -> Result<T, CmdError>) -> Result<T> {
        Ok(self.runtime.block_on(async { tokio::time::timeout(PATIENCE, command(&self.client)).await })??)
    }

    pub(super) fn screenshot(&self, file: &Path) -> Result<()> {
        let png = self.ask(async |client| client.screenshot().await)?;
        std::fs::write(file, png).with_context(|| format!("cannot write {}", file.display()))
    }

    /// What the page has logged as errors since the last call.
    pub(super) fn errors(&self) -> Result<Value> {
        self.ask(async |client| client.issue_cmd(Extension("se/log", json!({"type": "browser"}))).await)
    }

    /// Gives the page a size in pixels, which may be less than a window can have.
    pub(super) fn resize(&self, [width, height]: [u16; 2]) -> Result<()> {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let body = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.ask(async |client| client.issue_cmd(Extension("goog/cdp/execute", body)).await).map(drop)
    }
}

/// A command of chromedriver's that the standard lacks: its path, and its body.
#[derive(Debug)]
struct Extension(&'static str, Value);

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap_or_default(), self.0))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.1.to_string()))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session closes Chromium, which may have gone already.
        self.ask(async |client| client.clone().close().await).ok();
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}
