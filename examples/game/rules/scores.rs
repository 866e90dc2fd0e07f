//! The best rounds of this session. No file is read, so a replay starts from the same empty table.

pub const PLACES: usize = 5;

#[derive(Debug, Default, PartialEq)]
pub struct Scores {
    rows: Vec<(String, u32)>,
    /// The place of the row that was added last.
    pub newest: Option<usize>,
}

impl Scores {
    /// Names and scores, best first.
    pub fn rows(&self) -> &[(String, u32)] {
        &self.rows
    }

    pub fn admits(&self, score: u32) -> bool {
        score > 0 && self.place_for(score) < PLACES
    }

    pub fn add(&mut self, name: String, score: u32) {
        let place = self.place_for(score);
        self.rows.insert(place, (name, score));
        self.rows.truncate(PLACES);
        self.newest = Some(place);
    }

    fn place_for(&self, score: u32) -> usize {
        self.rows.partition_point(|row| row.1 >= score)
    }
}
