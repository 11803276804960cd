//! What a game's own tasks can use on every platform.

use std::time::Duration;

/// Waits for this many real seconds, inside a task or a [preload](crate::Game::preload_with). Unlike
/// tokio's timers, it works in a browser too. A negative number or NaN does not wait.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Level(bool);
/// #[derive(Serialize, Deserialize)]
/// struct Woke;
///
/// impl Scene for Level {
///     const NAME: &str = "level";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.on(|level, _, _: &Woke| level.0 = true);
///     }
///
///     fn enter(&mut self, cx: &mut Cx) {
///         cx.tasks.spawn(async {
///             greenroom::sleep(0.01).await;
///             Woke
///         });
///     }
/// }
///
/// let mut game = Game::new("nap").headless(Level(false)).await?;
/// game.step(2).await?;
/// assert!(game.with(|level: &mut Level, _| level.0).await?);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub async fn sleep(seconds: f32) {
    crate::platform::sleep(Duration::try_from_secs_f32(seconds.max(0.0)).unwrap_or(Duration::MAX))
        .await;
}
