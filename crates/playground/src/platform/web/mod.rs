//! A canvas in a page, with uploads and downloads for files.

mod probe;

use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;

use eframe::egui::Context;
use jostle2d_sandbox::{Demo, Problem, demos};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::js_sys::{Array, Reflect, Uint8Array};
use web_sys::{Blob, Document, File, HtmlAnchorElement, HtmlInputElement, Url};

pub(crate) use self::probe::publish;
use super::Arrival;
use crate::app::App;

pub(crate) fn run() -> ExitCode {
    spawn_local(async {
        let outcome = start().await;
        let Some(message) = document().ok().and_then(|page| page.get_element_by_id("message")) else { return };
        match outcome {
            Ok(()) => message.remove(),
            Err(error) => message.set_text_content(Some(&format!("The playground cannot start: {}", problem(error)))),
        }
    });
    ExitCode::SUCCESS
}

async fn start() -> Result<(), JsValue> {
    let canvas = document()?.get_element_by_id("playground").ok_or("the page has no canvas")?.dyn_into()?;
    let create: eframe::AppCreator<'static> =
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, demos::first(), Platform::default())?)));
    eframe::WebRunner::new().start(canvas, eframe::WebOptions::default(), create).await
}

fn document() -> Result<Document, JsValue> {
    web_sys::window().and_then(|window| window.document()).ok_or_else(|| "there is no page".into())
}

fn problem(error: JsValue) -> Problem {
    error.as_string().unwrap_or_else(|| format!("{error:?}")).into()
}

/// Where a file that the browser reads in its own time is left for the next frame.
type Inbox = Rc<RefCell<Option<Result<Arrival, Problem>>>>;

#[derive(Default)]
pub(crate) struct Platform {
    inbox: Inbox,
    /// The end of the address from its `#` on, as last seen.
    fragment: String,
    /// The last download. Its address must outlive the click.
    download: Option<String>,
}

impl Platform {
    pub(crate) const SHARED: &str = "The address now holds this world, and is on the clipboard.";

    pub(crate) fn open(&mut self) -> Result<(), Problem> {
        self.ask_for_file().map_err(problem)
    }

    fn ask_for_file(&self) -> Result<(), JsValue> {
        let input: HtmlInputElement =
            document()?.get_element_by_id("file").ok_or("the page has no file input")?.dyn_into()?;
        let (inbox, chooser) = (Rc::clone(&self.inbox), input.clone());
        let on_change = Closure::<dyn Fn()>::new(move || {
            let Some(file) = chooser.files().and_then(|files| files.get(0)) else { return };
            let inbox = Rc::clone(&inbox);
            spawn_local(async move { _ = inbox.replace(Some(read(&file).await.map_err(problem))) });
        });
        input.set_onchange(Some(on_change.into_js_value().unchecked_ref()));
        // Choosing the same file again must count as a change.
        input.set_value("");
        input.click();
        Ok(())
    }

    pub(crate) fn save(&mut self, name: String, text: String) -> Result<(), Problem> {
        self.offer_download(&name, &text).map_err(problem)?;
        self.inbox.replace(Some(Ok(Arrival::Saved(name))));
        Ok(())
    }

    fn offer_download(&mut self, name: &str, text: &str) -> Result<(), JsValue> {
        let address = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&text.into()))?)?;
        let link: HtmlAnchorElement = document()?.create_element("a")?.dyn_into()?;
        link.set_href(&address);
        link.set_download(name);
        link.click();
        self.download.replace(address).map_or(Ok(()), |last| Url::revoke_object_url(&last))
    }

    /// The address names the demo, so that it can be linked to, and Back leads to the last one.
    pub(crate) fn session_changed(&mut self, demo: Option<&Demo>) {
        if let Some(demo) = demo {
            // A page that may not change its address goes on all the same.
            self.go_to(&format!("#{}", demo.name())).ok();
        }
    }

    /// Returns the whole address.
    pub(crate) fn share(&mut self, link: &str) -> Result<String, Problem> {
        self.go_to(link).map_err(problem)
    }

    fn go_to(&mut self, fragment: &str) -> Result<String, JsValue> {
        let location = web_sys::window().ok_or("there is no page")?.location();
        location.set_hash(fragment)?;
        self.fragment = location.hash()?;
        location.href()
    }

    pub(crate) fn poll(&mut self, context: &Context, has_unsaved_work: bool) -> Option<Result<Arrival, Problem>> {
        // The page's own script then asks before it is left.
        Reflect::set(&web_sys::window()?.into(), &"hasUnsavedWork".into(), &has_unsaved_work.into()).ok();
        let dropped = context.input(|input| input.raw.dropped_files.first().cloned());
        let dropped = dropped
            .and_then(|file| Some(Arrival::File { bytes: file.bytes?.to_vec(), name: file.name, is_reload: false }));
        dropped.map(Ok).or_else(|| self.inbox.take()).or_else(|| self.follow_address())
    }

    fn follow_address(&mut self) -> Option<Result<Arrival, Problem>> {
        let fragment = web_sys::window()?.location().hash().ok()?;
        if std::mem::replace(&mut self.fragment, fragment) == self.fragment {
            return None;
        }
        let name = self.fragment.trim_start_matches('#');
        let demo = if name.is_empty() { Some(demos::first()) } else { demos::find(name) };
        Arrival::of_link(&self.fragment)
            .or_else(|| Some(demo.map(Arrival::Demo).ok_or_else(|| format!("there is no demo named {name}").into())))
    }
}

async fn read(file: &File) -> Result<Arrival, JsValue> {
    let bytes = Uint8Array::new(&JsFuture::from(file.array_buffer()).await?).to_vec();
    Ok(Arrival::File { name: file.name(), bytes, is_reload: false })
}
