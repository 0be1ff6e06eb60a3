//! Where each operator's workers run: their pools, their threads' ids, their slots, and who started them.

use std::collections::HashMap;

use flowgauge_proto::{PoolSample, Sample};

use super::process::Process;

/// Sets these fields of the merged sample from each process's latest word.
pub(super) fn update(processes: &[Process], sample: &mut Sample) {
    let rows = &mut sample.operators;
    for row in rows.iter_mut() {
        (row.started_by, row.pool) = (None, None);
        row.thread_ids.clear();
        if let Some(slots) = &mut row.slots {
            (slots.limit, slots.in_use) = (0, 0);
        }
    }
    // By operator: its pools, each as a process and a position in that process's list.
    let mut pools: Vec<Vec<(usize, usize)>> = vec![Vec::new(); rows.len()];
    let mut hosts = vec![0_u32; rows.len()];
    for (number, process) in processes
        .iter()
        .enumerate()
        .filter(|(_, process)| process.is_shown())
    {
        let (positions, counted) = (&process.positions, &process.counted);
        for (own, (&position, counted_row)) in positions
            .operators
            .iter()
            .zip(&counted.operators)
            .enumerate()
        {
            let (position, row) = (position as usize, &mut rows[position as usize]);
            let starter =
                (counted_row.started_by).and_then(|own| positions.operators.get(own as usize));
            row.started_by = row.started_by.or(starter.copied());
            let pool = counted_row.pool.map(|pool| pool as usize);
            pools[position].extend(
                pool.filter(|&pool| pool < counted.pools.len())
                    .map(|pool| (number, pool)),
            );
            if let (Some(all), Some(own)) = (&mut row.slots, counted_row.slots) {
                all.limit = all.limit.saturating_add(own.limit);
                let is_live = !process.silent && !process.has_retired();
                all.in_use = all.in_use.saturating_add(own.in_use * u32::from(is_live));
            }
            // A thread's id does not say in which process the thread is, so ids are given only for
            // an operator that runs in one.
            hosts[position] += u32::from(positions.hosts[own]);
            if hosts[position] > 1 {
                row.thread_ids.clear();
            } else if positions.hosts[own] && !process.silent && !process.has_retired() {
                row.thread_ids.clone_from(&counted_row.thread_ids);
            }
        }
    }
    // Operators share a merged pool if they share a pool in every process. It has all those threads.
    sample.pools.clear();
    let mut merged = HashMap::new();
    for (row, parts) in rows
        .iter_mut()
        .zip(pools)
        .filter(|(_, parts)| !parts.is_empty())
    {
        row.pool = Some(*merged.entry(parts).or_insert_with_key(|parts| {
            let threads =
                |&(process, pool): &(usize, usize)| processes[process].counted.pools[pool].threads;
            let threads = parts.iter().map(threads).fold(0, u32::saturating_add);
            sample.pools.push(PoolSample { threads });
            sample.pools.len() as u32 - 1
        }));
    }
}
