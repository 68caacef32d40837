//! The demos, tools and timeline of the playground, with no window.
