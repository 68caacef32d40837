//! What the TypeScript layer does for this one. `ts/bridge.ts` describes each function.

use wasm_bindgen::prelude::*;

/// What is thrown. The TypeScript layer makes an `Error` of it, which also says what was called.
pub(crate) struct Fault(pub(crate) JsValue);

pub(crate) type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    pub(crate) fn new(cause: &str) -> Self {
        Self(fault(cause))
    }

    /// For a value of the wrong type.
    pub(crate) fn expected(what: &str, found: &JsValue) -> Self {
        Self(expected(what, found))
    }

    /// This fault, as that of an argument, an option or an item.
    pub(crate) fn at(self, key: &str) -> Self {
        locate(&self.0, key);
        self
    }
}

impl From<jostle2d::Error> for Fault {
    #[inline(never)]
    fn from(error: jostle2d::Error) -> Self {
        Self::new(&error.to_string())
    }
}

impl From<JsValue> for Fault {
    fn from(thrown: JsValue) -> Self {
        Self(thrown)
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}

/// What a caller's own getter or iterator threw. It must not unwind through a call that has borrowed the world.
type Caught<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen(raw_module = "#bridge")]
extern "C" {
    fn fault(cause: &str) -> JsValue;
    fn expected(what: &str, found: &JsValue) -> JsValue;
    fn locate(error: &JsValue, key: &str);

    #[wasm_bindgen(catch)]
    pub(crate) fn items(list: &JsValue) -> Caught<Vec<JsValue>>;
    #[wasm_bindgen(catch)]
    pub(crate) fn entries(options: &JsValue) -> Caught<Vec<JsValue>>;
    #[wasm_bindgen(catch)]
    pub(crate) fn coordinate(vector: &JsValue, axis: u8) -> Caught<f64>;
    #[wasm_bindgen(catch, js_name = idOf)]
    pub(crate) fn id_of(handle: &JsValue, class: u8, owner: f64) -> Caught<f64>;

    pub(crate) fn vector(x: f64, y: f64) -> JsValue;
    pub(crate) fn list(items: Vec<JsValue>) -> JsValue;
    pub(crate) fn object(keys: &str, values: Vec<JsValue>) -> JsValue;
    pub(crate) fn floats(numbers: &[f32]) -> JsValue;
    pub(crate) fn bytes(bytes: &[u8]) -> JsValue;
    pub(crate) fn handle(class: u8, id: f64, owner: f64) -> JsValue;
    pub(crate) fn label(handle: &JsValue, name: &JsValue, data: &JsValue);
    pub(crate) fn figure(form: u8, subject: u8, color: u32, body: f64, numbers: &[f32]) -> JsValue;

    pub(crate) fn listens(event: &str) -> bool;
    pub(crate) fn emit(event: &str, details: &JsValue) -> JsValue;
    pub(crate) fn defer(error: &JsValue);
}
