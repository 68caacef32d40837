//! The playground, played with no window.

mod building;
mod files;
mod games;
mod history;
mod listing;
mod scenes;
mod support;
mod time;
mod tools;
