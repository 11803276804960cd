//! Downloading a file from the game's own folder on its server.

use std::io;

use js_sys::Uint8Array;
use tokio::sync::Semaphore;
use wasm_bindgen::prelude::*;

use super::{page::io_error, threads::Spawner};

/// A browser fails requests when thousands are open at once.
static OPEN_REQUESTS: Semaphore = Semaphore::const_new(32);

#[wasm_bindgen(module = "/src/platform/web/fetch.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn download(path: &str, most_bytes: usize) -> Result<JsValue, JsValue>;
}

/// `path` is relative to the page, and has no `..`. The error's kind is `NotFound` if the server has
/// no such file, and `FileTooLarge` if it has more than `most_bytes`.
pub(super) async fn fetch(path: String, most_bytes: usize) -> io::Result<Vec<u8>> {
    let _permit = OPEN_REQUESTS.acquire().await;
    let task = Spawner.spawn(async move {
        let result = download(&path, most_bytes).await.map_err(io_error)?;
        let answered = |status| format!("the server answered {status} for {path}");
        match result.as_f64() {
            // itch.io answers 403 for a file that it does not have.
            Some(status @ (403.0 | 404.0)) => {
                Err(io::Error::new(io::ErrorKind::NotFound, answered(status)))
            }
            Some(status) => Err(io::Error::other(answered(status))),
            None if result.is_undefined() => Err(io::ErrorKind::FileTooLarge.into()),
            None => Ok(result.unchecked_into::<Uint8Array>().to_vec()),
        }
    });
    task.await.map_err(io::Error::other)?
}
