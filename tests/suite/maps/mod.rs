//! Files from Tiled, LDtk and Aseprite, and what games do with them.

mod aseprite;
mod aseprite_file;
mod bad_files;
mod collisions;
mod files;
mod ldtk;
mod live;
mod objects;
mod paths;
mod saving;
mod sorting;
mod tiled;
mod viewing;
