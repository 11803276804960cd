//! The ids of scenes and jobs. Each is derived from the id of the scene that made it, so ids do not
//! depend on the order in which actors run.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// One run of a scene. A scene that is started again gets a new id.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").headless(Level).await?;
/// let menu: SceneId = game.with(|_: &mut Level, cx| cx.stack.push(Pause)).await?;
/// game.with(move |_: &mut Level, cx| cx.stack.stop(menu)).await?;
/// assert_eq!(game.stack(), ["level"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SceneId(u64);

/// Stands for the opener of the scenes that a game starts with, which no scene opened.
pub const ROOT: SceneId = SceneId(0);

/// The id of the `nth` scene that `opener` starts. No counter is shared between actors.
pub fn child(opener: SceneId, nth: u64) -> SceneId {
    SceneId(salted_hash(opener, nth))
}

/// A number that depends on this id and on `salt`, and on nothing else.
pub fn salted_hash(id: SceneId, salt: u64) -> u64 {
    xxh3_64_with_seed(&salt.to_le_bytes(), id.0)
}

impl fmt::Display for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SceneId({self})")
    }
}

/// Work that a scene has asked for outside itself. The event that ends it carries the same id.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct TimeIsUp;
///
/// let job: JobId = cx.tasks.spawn(async {
///     greenroom::sleep(60.0).await;
///     TimeIsUp
/// });
/// assert!(cx.tasks.is_running(job));
/// cx.tasks.cancel(job);
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId(u64);

/// The id of the `nth` job of this scene.
pub fn job(scene: SceneId, nth: u64) -> JobId {
    JobId(salted_hash(scene, nth))
}
