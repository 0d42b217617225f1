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
mod source;
mod tables;
mod timetables;
mod timing;

// What the stages work in.
mod output;
mod prefetch;
mod scratch;
mod tile;

// The stages. Each uses only those before it.
#[cfg(feature = "shots")]
mod flight;
mod phase;

mod ease;
mod even;
mod progress;

mod anchor;
mod bezier;
mod bezier_row;
mod correction;
mod effect;
mod path;
mod rigid;
#[cfg(feature = "shots")]
mod shot;
mod wave;

mod pose;

#[cfg(feature = "hits")]
mod step_times;
#[cfg(feature = "hits")]
mod wiggles;

mod pack;
#[cfg(feature = "hits")]
mod reach;
mod smooth;

mod velocity;

// One row's way through a step, and what it hits.
#[cfg(feature = "hits")]
mod traceable;

#[cfg(feature = "hits")]
mod trace;

#[cfg(feature = "hits")]
mod sieve;

#[cfg(feature = "hits")]
mod finder;

// The tasks that run them.
mod advance;
mod distances;
#[cfg(feature = "shots")]
mod homing;
mod new_end;
mod query;
mod row;
mod sample;
#[cfg(feature = "hits")]
mod survey;
#[cfg(feature = "hits")]
mod sweep;
#[cfg(feature = "hits")]
mod travel;

pub(crate) use advance::advance;
pub(crate) use anchor::fix_end;
pub(crate) use bezier_row::{bezier_columns, end_pose, move_ends};
pub(crate) use distances::sample_distances;
pub(crate) use effect::noise_seed;
pub(crate) use even::fit_even;
#[cfg(feature = "hits")]
pub(crate) use finder::{Arena, Contact, Finder, Outcome, birth};
#[cfg(feature = "shots")]
pub(crate) use flight::{Flight, State};
#[cfg(feature = "shots")]
pub(crate) use homing::{Homing, turn_homing_shots};
pub(crate) use key::{Key, Shape};
pub(crate) use new_end::{MAX_OFFSET, NewEnd, set_ends};
pub(crate) use output::{Output, Outputs, Sink};
pub(crate) use prefetch::Prefetch;
pub(crate) use query::{Filter, Region, search};
pub(crate) use rigid::rigid_columns;
pub(crate) use row::{Quantity, row_pose, row_velocity, sample_row, shown_row, spring_velocity};
pub(crate) use rows::Rows;
pub(crate) use sample::{count_started, sample};
pub(crate) use scratch::warm_up;
pub(crate) use section::{Detail, Section, SectionNumbers, Sections, Stage};
#[cfg(feature = "shots")]
pub(crate) use shot::ShotPose;
pub(crate) use smooth::Shown;
pub(crate) use source::Source;
#[cfg(feature = "hits")]
pub(crate) use step_times::StepTimes;
#[cfg(feature = "hits")]
pub(crate) use survey::{Survey, survey};
#[cfg(feature = "hits")]
pub(crate) use sweep::{Chosen, sweep};
pub(crate) use tables::Tables;
#[cfg(test)]
pub(crate) use timing::Laps;
pub(crate) use timing::{SHORT_TICKS, Timing};
#[cfg(feature = "hits")]
pub(crate) use trace::smoothed_chord;
#[cfg(feature = "hits")]
pub(crate) use travel::{Travel, each_travel};
