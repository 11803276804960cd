//! A second, simple implementation of the stack's rules, which `random_play` checks the engine
//! against.

/// A policy's four flags.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    pub(super) blocks_update: bool,
    pub(super) blocks_input: bool,
    pub(super) opaque: bool,
    pub(super) receives_input: bool,
}

/// The name and the policy of a scene to start.
pub(super) type NewScene = (&'static str, Flags);

#[derive(Clone, Copy, Debug)]
pub(super) enum Request {
    Push(NewScene),
    Launch(NewScene),
    Replace(NewScene),
    Change(NewScene),
    Go(NewScene),
    Pop,
    PopAll,
    Close,
    Stop(&'static str),
    Pause(&'static str),
    Resume(&'static str),
}

pub(super) struct ModelScene {
    pub(super) name: &'static str,
    /// Tells apart the scenes of one name.
    pub(super) serial: usize,
    flags: Flags,
    is_launched: bool,
    is_paused_by_hand: bool,
    is_paused: bool,
}

#[derive(Default)]
pub(super) struct Model {
    pub(super) stack: Vec<ModelScene>,
    pub(super) is_blurred: bool,
    /// The hooks that have run in this frame, as lines such as "enter level".
    hooks: Vec<String>,
    started: usize,
}

impl Model {
    pub(super) fn updates(&self, index: usize) -> bool {
        !self.stack[index].is_paused
    }

    pub(super) fn gets_input(&self, index: usize) -> bool {
        self.updates(index)
            && self.stack[index].flags.receives_input
            && !self.is_under(index, |above| above.blocks_input)
    }

    pub(super) fn is_drawn(&self, index: usize) -> bool {
        !self.is_under(index, |above| above.opaque)
    }

    /// The names of the scenes that pass the test, bottom to top.
    pub(super) fn names(&self, test: fn(&Self, usize) -> bool) -> Vec<&'static str> {
        let indices = (0..self.stack.len()).filter(|&index| test(self, index));
        indices.map(|index| self.stack[index].name).collect()
    }

    /// Applies one frame's requests, each with its sender's serial, and returns the hooks that run.
    pub(super) fn end_frame(&mut self, requests: &[(Option<usize>, Request)]) -> Vec<String> {
        for (index, &(sender, request)) in requests.iter().enumerate() {
            let later_go = requests[index + 1..].iter().any(|it| matches!(it.1, Request::Go(_)));
            if !(matches!(request, Request::Go(_)) && later_go) {
                self.apply(self.stack.iter().position(|it| Some(it.serial) == sender), request);
            }
        }
        for index in 0..self.stack.len() {
            let covered = self.is_under(index, |above| above.blocks_update);
            let scene = &mut self.stack[index];
            let is_paused = covered || scene.is_paused_by_hand || self.is_blurred;
            if is_paused != scene.is_paused {
                scene.is_paused = is_paused;
                let hook = if is_paused { "pause" } else { "resume" };
                self.hooks.push(format!("{hook} {}", scene.name));
            }
        }
        std::mem::take(&mut self.hooks)
    }

    fn apply(&mut self, sender: Option<usize>, request: Request) {
        let top = self.stack.len().checked_sub(1);
        match request {
            Request::Push(new) => self.enter(self.stack.len(), new, false),
            Request::Launch(new) => {
                if self.topmost(new.0).is_none() {
                    self.enter(self.stack.len(), new, true);
                }
            }
            Request::Replace(new) => {
                self.exit(top);
                self.apply(None, Request::Push(new));
            }
            Request::Change(new) => {
                if let Some(index) = sender {
                    let is_launched = self.stack[index].is_launched;
                    self.exit(sender);
                    self.enter(index, new, is_launched);
                }
            }
            Request::Go(new) => {
                self.apply(None, Request::PopAll);
                self.apply(None, Request::Push(new));
            }
            Request::Pop => self.exit(top),
            Request::PopAll => (0..self.stack.len()).rev().for_each(|index| self.exit(Some(index))),
            Request::Close => self.exit(sender),
            Request::Stop(name) => self.exit(self.topmost(name)),
            Request::Pause(name) | Request::Resume(name) => {
                if let Some(index) = self.topmost(name) {
                    self.stack[index].is_paused_by_hand = matches!(request, Request::Pause(_));
                }
            }
        }
    }

    fn enter(&mut self, index: usize, (name, own): NewScene, is_launched: bool) {
        let non_blocking = Flags { receives_input: own.receives_input, ..Flags::default() };
        let (flags, serial) = (if is_launched { non_blocking } else { own }, self.started);
        self.started += 1;
        let scene = ModelScene {
            name,
            serial,
            flags,
            is_launched,
            is_paused_by_hand: false,
            is_paused: false,
        };
        self.stack.insert(index, scene);
        self.hooks.push(format!("enter {name}"));
    }

    fn exit(&mut self, index: Option<usize>) {
        self.hooks.extend(index.map(|index| format!("exit {}", self.stack.remove(index).name)));
    }

    fn topmost(&self, name: &str) -> Option<usize> {
        self.stack.iter().rposition(|scene| scene.name == name)
    }

    fn is_under(&self, index: usize, blocks: fn(Flags) -> bool) -> bool {
        self.stack[index + 1..].iter().any(|above| blocks(above.flags))
    }
}
