//! A request that a scene has made, until it is applied.

use greenroom_protocol::{Removal, Request, SceneId, SceneRequest, store::StoreRequest};
use greenroom_scenes::api::AnyScene;

use crate::executor::SceneRef;

pub(crate) struct PendingRequest {
    pub(crate) sender: SceneRef,
    pub(crate) request: Request<AnyScene>,
    /// Whether the request has waited for a transition's swap, as those from the incoming scene's
    /// `enter` do.
    pub(super) waited_for_swap: bool,
    /// How many requests had been deferred before this one first was. None if it has never waited.
    pub(super) wait_order: Option<u64>,
}

impl PendingRequest {
    pub(crate) fn new(sender: SceneRef, request: Request<AnyScene>) -> Self {
        Self { sender, request, waited_for_swap: false, wait_order: None }
    }

    pub(crate) fn is_edit(&self) -> bool {
        matches!(self.request, Request::Edit(..))
    }

    pub(crate) fn is_delayed_mail(&self) -> bool {
        self.wait_order.is_some()
            && matches!(self.request, Request::Scene(_, SceneRequest::Mail(_), _))
    }

    pub(crate) fn is_go(&self) -> bool {
        matches!(&self.request, Request::Edit(edit, _) if edit.remove == Removal::All && edit.add.is_some())
    }

    /// The id of the scene that the request starts, if it starts one.
    pub(crate) fn new_scene(&self) -> Option<SceneId> {
        let Request::Edit(edit, _) = &self.request else { return None };
        edit.add.as_ref().map(|new| new.id)
    }

    pub(super) fn as_save(&self) -> Option<&StoreRequest> {
        let Request::Store(request, _) = &self.request else { return None };
        request.is_save().then_some(request)
    }
}
