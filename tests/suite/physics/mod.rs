//! Bodies, contacts, queries, joints and characters.

mod bad_input;
mod bodies;
mod ccd;
mod ceilings;
mod character_contacts;
mod character_harness;
mod compounds;
mod contacts;
mod drawing;
mod forces;
mod harness;
mod hierarchy;
mod joints;
mod landing;
mod platforms;
mod polygons;
mod queries;
mod random_levels;
mod released_save;
mod rotating_platforms;
mod saving;
mod seams;
mod time;
mod top_down;
mod walking;
