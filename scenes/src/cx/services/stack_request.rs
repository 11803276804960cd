//! The methods that start and stop scenes, on `Stack` and on its builder, `Request`.

use std::panic::Location;

use greenroom_protocol::{
    self as protocol, AnyEvent, Data, Edit, NewScene, Policy, Removal, Role, SceneId, Target,
    Transition, TransitionPlan,
};

use super::Stack;
use crate::outbox::{AnyScene, mail_trace};

/// A change to the stack with options. Its verbs are those of [`Stack`].
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("quest").headless(Level).await?;
/// game.with(|_: &mut Level, cx| {
///     cx.stack.with(Transition::cross_fade(0.2)).with_policy(Policy::OVERLAY).push(Pause)
/// })
/// .await?;
/// game.step(30).await?;
/// assert!(game.scenes().iter().all(|scene| !scene.paused));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[must_use = "end it with a verb such as `push`"]
pub struct Request<'a> {
    stack: &'a mut Stack,
    policy: Option<Policy>,
    transition: Option<TransitionPlan>,
}

impl Stack {
    /// The next verb shows this transition: `cx.stack.with(Transition::fade(0.3)).go(Menu)`.
    pub fn with(&mut self, transition: Transition) -> Request<'_> {
        Request::new(self).with(transition)
    }

    /// The scene that the next verb starts runs under this policy in place of its own.
    pub fn with_policy(&mut self, policy: Policy) -> Request<'_> {
        Request::new(self).with_policy(policy)
    }
}

impl<'a> Request<'a> {
    fn new(stack: &'a mut Stack) -> Self {
        Self { stack, policy: None, transition: None }
    }

    /// The change shows this transition in place of the scenes' default.
    pub fn with(self, transition: Transition) -> Self {
        Self { transition: Some(TransitionPlan::of(transition)), ..self }
    }

    /// The new scene runs under this policy in place of its own.
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { policy: Some(policy), ..self }
    }

    #[track_caller]
    fn start(self, remove: Removal, role: Role, scene: impl Into<AnyScene>) -> SceneId {
        let id = self.stack.next_child_id();
        let add = NewScene { id, start: scene.into(), policy: self.policy, role };
        self.send(remove, Some(add), None);
        id
    }

    #[track_caller]
    fn end(self, remove: Removal, answer: Option<AnyEvent>) {
        self.send(remove, None, answer);
    }

    #[track_caller]
    fn send(self, remove: Removal, add: Option<NewScene<AnyScene>>, answer: Option<AnyEvent>) {
        let (transition, outbox) = (self.transition, &self.stack.runtime.outbox);
        if outbox
            .check_amount("a transition's duration", transition.map_or(0.0, |it| it.seconds))
            .is_none()
        {
            return;
        }
        let edit = Edit { remove, add, transition, answer };
        let request = protocol::Request::Edit(Box::new(edit), Location::caller());
        outbox.request(request);
    }
}

/// Defines each method on `Request`, and the same method with default options on `Stack`.
macro_rules! verbs {
    ($(
        $(#[$doc:meta])*
        fn $verb:ident $(<$event:ident>)? ($request:ident $(, $argument:ident: $kind:ty)?)
            $(-> $id:ty)? $body:block
    )*) => {
        impl Request<'_> {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $verb $(<$event: Data>)? (self $(, $argument: $kind)?) $(-> $id)? {
                let $request = self;
                $body
            }
        )*}

        impl Stack {$(
            $(#[$doc])*
            #[track_caller]
            pub fn $verb $(<$event: Data>)? (&mut self $(, $argument: $kind)?) $(-> $id)? {
                Request::new(self).$verb($($argument)?)
            }
        )*}
    };
}

verbs! {
    /// Starts a scene on top of the stack.
    fn push(request, scene: impl Into<AnyScene>) -> SceneId {
        request.start(Removal::Nobody, Role::Stacked, scene)
    }

    /// Starts a scene on top that blocks and hides nothing, whatever its policy. One per name.
    fn launch(request, scene: impl Into<AnyScene>) -> SceneId {
        request.start(Removal::Nobody, Role::Launched, scene)
    }

    /// Swaps the top scene.
    fn replace(request, scene: impl Into<AnyScene>) -> SceneId {
        request.start(Removal::Top, Role::Stacked, scene)
    }

    /// Swaps the calling scene, in its place. Only the first call in a frame counts.
    fn change(request, scene: impl Into<AnyScene>) -> SceneId {
        request.start(Removal::Sender, Role::Stacked, scene)
    }

    /// Swaps the whole stack. Only the last call in a frame counts.
    fn go(request, scene: impl Into<AnyScene>) -> SceneId {
        request.start(Removal::All, Role::Stacked, scene)
    }

    /// Starts a global scene, in place of any global scene of its name. `stop` removes it.
    fn add_global(request, scene: impl Into<AnyScene>) -> SceneId {
        request.start(Removal::Nobody, Role::Global, scene)
    }

    /// Stops the top scene.
    fn pop(request) {
        request.end(Removal::Top, None);
    }

    /// Stops every scene of the stack, from the top down.
    fn pop_all(request) {
        request.end(Removal::All, None);
    }

    /// Stops the calling scene.
    fn close(request) {
        request.end(Removal::Sender, None);
    }

    /// Stops the calling scene, and mails this to the scene that opened it.
    fn close_with<E>(request, answer: E) {
        request.end(Removal::Sender, Some(mail_trace::new_mail(answer)));
    }

    /// Stops a scene, wherever it is.
    fn stop(request, scene: impl Into<Target>) {
        request.end(Removal::Scene(scene.into()), None);
    }
}
