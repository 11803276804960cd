//! Assets, tasks, transitions and effects.

mod assets;
mod bad_assets;
mod bloated_images;
mod effects;
mod endings;
mod shelf;
mod tasks;
mod text_files;
mod transition_pictures;
mod transitions;
