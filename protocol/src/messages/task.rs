//! Async work that a scene has asked for.

use std::pin::Pin;

use serde::{Deserialize, Serialize};

use crate::{JobId, SceneId, value::Json};

/// The event that a task returned, or why it has none. The event is always JSON, so that a live
/// game reads it in the same way as a replay does.
pub type TaskResult = Result<Json, String>;

/// The future that does a task's work.
pub type TaskFuture = Pin<Box<dyn Future<Output = TaskResult> + Send>>;

/// A task that has finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskOutcome {
    /// The scene that started the task.
    pub scene: SceneId,
    /// The id that `spawn` returned.
    pub id: JobId,
    /// The task's event, or why it has none.
    pub result: TaskResult,
}
