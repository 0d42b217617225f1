//! The pipeline that turns rows and a clock time into output.
//!
//! ```text
//! clock -> phase -> ease -> shape -> smoothing -> output
//! ```
//!
//! Rows go through it a tile at a time. Each stage picks its loop once per tile and leaves its
//! result in the first-level cache, so the code grows with the sum of the stages' variants and
//! not with their product.

// What is stored.
mod key;
mod layout;
mod past;
mod rows;
mod section;
mod tables;
mod timing;

// What the stages work in.
mod output;
mod scratch;
mod tile;

// The stages. Each uses only those before it.
mod flight;
mod phase;

mod ease;
mod even;
mod progress;

mod anchor;
mod bezier;
mod effect;
mod homing;
mod path;
mod rigid;
mod shot;
mod wave;

mod pose;

mod pack;
mod reach;
mod smooth;

mod velocity;

// One row's way through a step, and what it hits.
mod trace;

mod sieve;

mod finder;

// The tasks that run them.
mod new_end;
mod query;
mod row;
mod sample;
mod seek;
mod sweep;

pub(crate) use anchor::fix_end;
pub(crate) use bezier::{bezier_columns, end_pose, move_ends};
pub(crate) use effect::shake_key;
pub(crate) use even::fit_even;
pub(crate) use finder::{Arena, Contact, Finder, Outcome, birth};
pub(crate) use flight::{Flight, State};
pub(crate) use key::{Key, Shape};
pub(crate) use new_end::{MAX_OFFSET, NewEnd, set_ends};
pub(crate) use output::{Output, Outputs, Sink};
pub(crate) use query::{Filter, Region, search};
pub(crate) use reach::Interval;
pub(crate) use rigid::rigid_columns;
pub(crate) use row::{Quantity, row_pose, row_velocity, sample_row, shown_row, spring_velocity};
pub(crate) use rows::Rows;
pub(crate) use sample::{count_started, sample, sample_distances};
pub(crate) use scratch::warm_up;
pub(crate) use section::{Detail, Section, SectionNumbers, Sections, Stage};
pub(crate) use seek::{Seek, seek};
pub(crate) use shot::ShotPose;
pub(crate) use smooth::{Shown, advance};
pub(crate) use sweep::{Chosen, sweep, trace_all};
pub(crate) use tables::{Prefetch, Source, Tables};
#[cfg(test)]
pub(crate) use timing::Laps;
pub(crate) use timing::{SHORT_TICKS, Timing};
pub(crate) use trace::chase;
