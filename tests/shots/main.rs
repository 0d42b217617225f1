//! Shots, anchors and emitters, one topic a module.

mod anchor_model;
mod leaving;
mod model;
mod pattern_model;
mod random;
mod scatter;
