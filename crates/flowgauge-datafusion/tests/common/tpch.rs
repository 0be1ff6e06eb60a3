//! TPC-H's tables and queries, for the tests and the benchmark.

use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::error::ArrowError;
use datafusion::datasource::MemTable;
use tpchgen::generators::*;
use tpchgen_arrow::*;

/// The values that the specification validates each query with.
const PARAMETERS: [&str; 22] = [
    "90",
    "15,BRASS,EUROPE",
    "BUILDING,1995-03-15",
    "1993-07-01",
    "ASIA,1994-01-01",
    "1994-01-01,0.06,24",
    "FRANCE,GERMANY",
    "BRAZIL,AMERICA,ECONOMY ANODIZED STEEL",
    "green",
    "1993-10-01",
    "GERMANY,0.0001",
    "MAIL,SHIP,1994-01-01",
    "special,requests",
    "1995-09-01",
    "1996-01-01",
    "Brand#45,MEDIUM POLISHED,49,14,23,45,19,3,36,9",
    "Brand#23,MED BOX",
    "300",
    "Brand#12,Brand#23,Brand#34,1,10,20",
    "forest,1994-01-01,CANADA",
    "SAUDI ARABIA",
    "13,31,23,29,30,18,17",
];

/// Query `number`, from 1 to 22, as one statement in DataFusion's dialect.
pub(crate) fn query(number: usize) -> String {
    let mut sql = tpchgen::q_and_a::queries::query(number as i32)
        .unwrap()
        .replace("day (3)", "day");
    let parameters: Vec<_> = PARAMETERS[number - 1].split(',').collect();
    for (index, value) in parameters.iter().enumerate().rev() {
        sql = sql.replace(&format!(":{}", index + 1), value);
    }
    let sql = sql.replace("revenue:s", "revenue");
    match sql.split(';').collect::<Vec<_>>()[..] {
        [view, select, _drop, _] => format!(
            "{}) {select}",
            view.replace("create view", "with")
                .replacen(" as\n", " as (", 1)
        ),
        _ => sql,
    }
}

/// The eight tables by name, each dealt out over `partitions`.
pub(crate) fn tables(scale: f64, partitions: usize) -> Vec<(&'static str, Arc<MemTable>)> {
    let table = |batches: &mut dyn Iterator<Item = Result<RecordBatch, ArrowError>>| {
        let mut dealt = vec![Vec::new(); partitions];
        for (index, batch) in batches.enumerate() {
            dealt[index % partitions].push(batch.unwrap());
        }
        Arc::new(MemTable::try_new(dealt[0][0].schema(), dealt).unwrap())
    };
    vec![
        (
            "customer",
            table(&mut CustomerArrow::new(CustomerGenerator::new(scale, 1, 1))),
        ),
        (
            "lineitem",
            table(&mut LineItemArrow::new(LineItemGenerator::new(scale, 1, 1))),
        ),
        (
            "nation",
            table(&mut NationArrow::new(NationGenerator::new(scale, 1, 1))),
        ),
        (
            "orders",
            table(&mut OrderArrow::new(OrderGenerator::new(scale, 1, 1))),
        ),
        (
            "part",
            table(&mut PartArrow::new(PartGenerator::new(scale, 1, 1))),
        ),
        (
            "partsupp",
            table(&mut PartSuppArrow::new(PartSuppGenerator::new(scale, 1, 1))),
        ),
        (
            "region",
            table(&mut RegionArrow::new(RegionGenerator::new(scale, 1, 1))),
        ),
        (
            "supplier",
            table(&mut SupplierArrow::new(SupplierGenerator::new(scale, 1, 1))),
        ),
    ]
}
