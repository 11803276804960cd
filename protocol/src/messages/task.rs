//! Async work that a scene has asked for.

use std::pin::Pin;

use serde::{Deserialize, Serialize};

use crate::{JobId, SceneId, value::Json};

/// A task's event, or why it has none. Always as JSON, so that a replay takes the same path.
pub type TaskResult = Result<Json, String>;

/// The work itself.
pub type TaskFuture = Pin<Box<dyn Future<Output = TaskResult> + Send>>;

/// A task that has finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskOutcome {
    /// Who asked.
    pub scene: SceneId,
    /// What `spawn` returned.
    pub id: JobId,
    /// What came of it.
    pub result: TaskResult,
}
