//! The playground, played with no window.

mod files;
mod games;
mod listing;
mod scenes;
mod support;
mod time;
mod tools;
