//! The bytes of raw mouse reports, and what they mean. No OS calls.

use std::time::Duration;

use crate::{Button, Time, Vector};

/// The length of `RAWINPUTHEADER` on 64-bit Windows, which `GetRawInputBuffer` also gives 32-bit programs.
pub(super) const WIDE_HEADER: usize = 24;

const MOVE_ABSOLUTE: u16 = 0x01;
const VIRTUAL_DESKTOP: u16 = 0x02;
const ABSOLUTE_RANGE: f64 = 65_535.0;

/// After a pause this long, a pen may have been lifted and put down elsewhere.
const LIFTED: Duration = Duration::from_millis(100);

/// In the order of their bits: each has one for down, and the next for up.
const BUTTONS: [Button; 5] = [Button::Left, Button::Right, Button::Middle, Button::Back, Button::Forward];

/// The parts of a `RAWMOUSE` that we use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Report {
    flags: u16,
    buttons: u16,
    x: i32,
    y: i32,
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

/// The mouse reports among `count` records that lie one after another.
pub(super) fn reports(mut bytes: &[u8], count: usize, header: usize) -> impl Iterator<Item = Report> {
    let alignment = if header == WIDE_HEADER { 8 } else { 4 };
    let records = std::iter::from_fn(move || {
        let length = u32::from_ne_bytes(field(bytes, 4)?) as usize;
        let record = bytes.get(..length)?;
        bytes = bytes.get(length.next_multiple_of(alignment)..).unwrap_or_default();
        Some(record)
    });
    records.take(count).filter(|record| field(record, 0) == Some([0; 4])).filter_map(move |record| {
        Some(Report {
            flags: u16::from_ne_bytes(field(record, header)?),
            buttons: u16::from_ne_bytes(field(record, header + 4)?),
            x: i32::from_ne_bytes(field(record, header + 12)?),
            y: i32::from_ne_bytes(field(record, header + 16)?),
        })
    })
}

impl Report {
    /// Each physical button that changed, and whether it went down.
    pub(super) fn buttons(self) -> impl Iterator<Item = (Button, bool)> {
        let changed = (0..2 * BUTTONS.len()).filter(move |bit| self.buttons & (1 << bit) != 0);
        changed.map(|bit| (BUTTONS[bit / 2], bit % 2 == 0))
    }
}

/// Turns reports into motion. Tablets and remote desktops report positions, whose differences count.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Odometer {
    last_position: Option<(Time, Vector)>,
}

impl Odometer {
    /// `screen` gives the size in pixels of the whole desktop, or else of the primary monitor.
    pub(super) fn motion(
        &mut self,
        time: Time,
        report: Report,
        screen: impl Fn(bool) -> Vector,
    ) -> Option<Vector> {
        let mut delta = Vector { x: report.x.into(), y: report.y.into() };
        if report.flags & MOVE_ABSOLUTE != 0 {
            // Some drivers report a click with no position.
            if delta == Vector::default() {
                return None;
            }
            let size = screen(report.flags & VIRTUAL_DESKTOP != 0);
            let position =
                Vector { x: delta.x / ABSOLUTE_RANGE * size.x, y: delta.y / ABSOLUTE_RANGE * size.y };
            let (then, before) = self.last_position.replace((time, position))?;
            delta = Vector { x: position.x - before.x, y: position.y - before.y };
            let far = delta.x.abs().max(delta.y.abs()) > size.y / 16.0;
            if far && time - then > LIFTED {
                return None;
            }
        }
        (delta != Vector::default()).then_some(delta)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(header: usize, kind: u32, report: Report) -> Vec<u8> {
        let mut bytes = vec![0; header + 24];
        let mut put = |offset: usize, value: &[u8]| bytes[offset..][..value.len()].copy_from_slice(value);
        put(0, &kind.to_ne_bytes());
        put(4, &(header as u32 + 24).to_ne_bytes());
        put(header, &report.flags.to_ne_bytes());
        put(header + 4, &report.buttons.to_ne_bytes());
        put(header + 12, &report.x.to_ne_bytes());
        put(header + 16, &report.y.to_ne_bytes());
        bytes
    }

    const MOVE: Report = Report { flags: 0, buttons: 0, x: -3, y: 7 };

    #[test]
    fn mouse_reports_are_found_among_other_devices_with_either_header() {
        for header in [16, WIDE_HEADER] {
            let click = Report { buttons: 1, ..MOVE };
            let bytes = [record(header, 0, MOVE), record(header, 1, MOVE), record(header, 0, click)].concat();
            assert_eq!(reports(&bytes, 3, header).collect::<Vec<_>>(), [MOVE, click]);
            assert_eq!(reports(&bytes[..bytes.len() - 1], 3, header).count(), 1);
        }
    }

    #[test]
    fn a_report_can_hold_several_buttons() {
        let report = Report { buttons: 0b10_0000_0001, ..MOVE };
        assert_eq!(report.buttons().collect::<Vec<_>>(), [(Button::Left, true), (Button::Forward, false)]);
    }

    #[test]
    fn a_faked_tablet_gives_pixel_deltas_and_no_jump_when_the_pen_lands() {
        let mut odometer = Odometer::default();
        let mut pen = |millis, x| {
            let report = Report { flags: MOVE_ABSOLUTE, x, y: 0, ..MOVE };
            let time = Time::ZERO + Duration::from_millis(millis);
            odometer.motion(time, report, |_| Vector { x: 1000.0, y: 800.0 }).map(|delta| delta.x.round())
        };
        assert_eq!(
            [pen(0, 30_000), pen(2, 0), pen(5, 30_655), pen(900, 60_000), pen(905, 59_345)],
            [None, None, Some(10.0), None, Some(-10.0)]
        );
    }
}
