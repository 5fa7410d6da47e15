//! The screens. None of them imports another.

pub(crate) mod consent;
pub(crate) mod local;
pub(crate) mod menu;
pub(crate) mod online;
pub(crate) mod viewer;
