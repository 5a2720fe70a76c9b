//! Files that a guess would misread: each is read rightly, or refused with the option that settles it.

use sidelong_graphs::read::{self, Fault, Format, Header, ReadOptions, Separator};

use crate::files::{gzipped, outline, read, read_with, saved};

const TREE: &str = "oak elm ash fir: oak-elm elm-ash elm-fir";

#[test]
fn the_ends_are_found_wherever_they_stand() {
    for (text, expected) in [
        ("way,kind,length,u,v\n901,lane,52.5,1,2\n902,road,80.1,2,3\n903,lane,14.0,2,4\n", "1 2 3 4: 1-2 2-3 2-4"),
        ("LINK,A,B,capacity\n1,1,2,900\n2,2,1,900\n3,2,3,450\n4,3,2,450\n5,2,4,450\n", "1 2 3 4: 1-2 2-3 2-4"),
        (",0,1\n0,oak,elm\n1,elm,ash\n2,elm,fir\n", TREE),
        ("a,b,tags\noak,elm,x;y\nelm,ash,x;z\nelm,fir,y;z\n", TREE),
        ("from,to\nnut 5\",bolt 5\"\n", "nut 5\" bolt 5\": nut 5\"-bolt 5\""),
        ("0,1\noak,elm\nelm,ash\nelm,fir\n", TREE),
        ("source,target,tags\noak,elm,red;big\nelm,ash,red;small\nelm,fir,blue;big\n", TREE),
        (
            "source,target\nrain,#storm\n#storm,%hail\n%hail,ice\n",
            "rain #storm %hail ice: rain-#storm #storm-%hail %hail-ice",
        ),
        ("from,to\npump,6\" pipe\n6\" pipe,\"a\nb\"\n", "pump 6\" pipe a\nb: pump-6\" pipe 6\" pipe-a\nb"),
    ] {
        assert_eq!(outline(read(text).graph()), expected);
    }
}

#[test]
fn each_refusal_names_the_option_that_settles_it() {
    let new = ReadOptions::new;
    for (text, flag, options, expected) in [
        ("1 7 8\n2 8 9\n3 8 6\n", "--ends 2,3", new().with_ends("2", "3"), "6 7 8 9: 6-8 7-8 8-9"),
        ("oak\tpp\telm\nelm\tpp\tash\nelm\tpd\tfir\n", "--ends 1,3", new().with_ends("1", "3"), TREE),
        ("oak -- elm\nelm -- ash\nelm -- fir\n", "--ends 1,3", new().with_ends("1", "3"), TREE),
        ("tag1,tag2\n#a,#b\n#b,#c\n", "--graph-header", new().with_header(Header::First), "#a #b #c: #a-#b #b-#c"),
        ("p,q r\nq,p\nr,p\n", "--format edges", new().with_format(Format::Edges), "p q r q r: p-q r p-q p-r"),
        ("oak -> elm\nelm -> ash\nelm -> fir\n", "--ends 1,3", new().with_ends("1", "3"), TREE),
        ("oak;elm\nelm;oak;ash;fir\nash;elm\n", "--format adjlist", new().with_format(Format::AdjacencyList), TREE),
        ("a;b|c\nb;d|e\n", "--graph-separator", new().with_separator(Separator::SEMICOLON), "a b|c b d|e: a-b|c b-d|e"),
        ("3 2\n1 2\n2 3\n", "--graph-header", new().with_header(Header::First), "1 2 3: 1-2 2-3"),
    ] {
        let error = read_with(text, new()).expect_err(text);
        assert!(error.fault == Fault::Ambiguous && error.to_string().contains(flag), "{error}");
        assert_eq!(outline(read_with(text, options).unwrap().graph()), expected);
    }
}

#[test]
fn what_is_left_out_or_doubtful_brings_a_note() {
    for (text, words) in [
        ("from,to,colour\na,b,red\n", "column 3 (`colour`) was left out"),
        ("0,1\n1,2\n1,3\n", "line 1 was taken for an edge"),
        ("from,to,weight\na,b,0\nb,c,1\n", "line 2 was kept in spite of a weight of 0"),
        ("# Nodes: 3 Edges: 5\n1 2\n2 3\n", "declares 5 edges, and the file lists 2: it may have been cut short"),
        ("# Nodes: 6 Edges: 2\n1 2\n2 3\n", "declares 6 vertices"),
        ("% sym unweighted\n% 5 3 3\n1 2\n2 3\n", "declares 5 edges"),
        ("from,to\ncaf\u{e9},x\ncafe\u{301},x\n", "two Unicode forms"),
        ("from,to\nab,x\na\u{200b}b,x\n", "`ab` and `a\\u{200b}b`"),
        ("from,to\na b,x\na\u{a0}b,x\n", "`a b` and `a\\u{a0}b`"),
    ] {
        let notes = read(text).notes().concat();
        assert!(notes.contains(words), "{text:?}: {notes}");
    }
    let weighed = read_with("from,to,w\na,b,0\nb,c,1\n", ReadOptions::new().with_weight("w")).unwrap();
    assert_eq!(outline(weighed.graph()), "a b c: b-c");
    assert!(weighed.notes()[0].contains("left out for a weight of 0"));
}

#[test]
fn loops_are_listed_and_missing_ones_bring_a_note() {
    for (text, loops, is_noted) in [
        ("1 2\n2 3\n", &[][..], false),
        ("3 3\n1 2\n2 3\n3 3\n1 1\n", &[0, 2], true),
        ("1 1\n2 2\n1 2\n", &[0, 1], false),
        ("0 1 0\n1 0 1\n0 1 0\n", &[], true),
        ("1 1 0\n1 1 1\n0 1 1\n", &[0, 1, 2], false),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0\n2 2 1\n", &[1], true),
    ] {
        let file = read(text);
        assert_eq!((file.loops(), file.note_on_loops().is_some()), (loops, is_noted), "{text:?}");
        assert!(!file.graph().has_blind());
    }
}

#[test]
fn a_column_of_numbers_is_kept_with_its_lines() {
    let with_round = |text| read::arcs(&saved(text).1, &ReadOptions::new().with_column("round"));
    let list = with_round("round,from,to\n1,a,b\n\n3,b,c\n").unwrap();
    assert_eq!(
        (Vec::from_iter(list.arcs()), list.values, list.lines),
        (vec![(0, 1), (1, 2)], vec![1.0, 3.0], vec![2, 4])
    );
    assert_eq!(with_round("round,from,to\n1,a,b\nx,b,c\n").unwrap_err().line, Some(3));
    assert!(with_round("from,to\na,b\n").unwrap_err().to_string().contains("no column `round`"));
}

#[test]
fn graphml_and_gml_keep_their_direction_and_lone_vertices() {
    let graphml = |default, edges| {
        format!(
            "<graphml><graph edgedefault='{default}'><node id='a'/><node id='b'/><node id='c'/>{edges}</graph></graphml>"
        )
    };
    let gml = |rest| format!("graph [ node [ id 0 label \"a\" ] node [ id 1 label \"&#233;\" ] {rest} ]");
    for (text, expected) in [
        (graphml("directed", "<edge source='b' target='a'/>"), "a b c: b>a"),
        (graphml("undirected", "<edge source='b' target='a'/>"), "a b c: a-b"),
        (
            graphml("undirected", "<edge source='a' target='b'/><edge source='c' target='a' directed='true'/>"),
            "a b c: a>b b>a c>a",
        ),
        (gml("edge [ source 1 target 0 ] directed 1"), "a é: é>a"),
        (gml(""), "a é:"),
    ] {
        assert_eq!(outline(read(&text).graph()), expected);
    }
    assert_eq!(outline(read_with(gml(""), ReadOptions::new().with_names("id")).unwrap().graph()), "0 1:");
    let entity =
        "<!DOCTYPE graphml [<!ENTITY e 'a'>]>".to_owned() + &graphml("directed", "<edge source='&e;' target='b'/>");
    for (text, words) in [
        (entity, "entity"),
        (graphml("directed", "<edge source='a' target='z'/>"), "no node has the id `z`"),
        (graphml("directed", "<node id='a'/>"), "earlier node"),
        (graphml("directed", "<node id='x' id='y'/>"), "duplicate"),
        (graphml("directed", "<hyperedge/>"), "hyperedge"),
        (graphml("directed", "").replace("</graph></graphml>", ""), "cut short"),
        (gml("edge [ source 0 target 1"), "cut short"),
    ] {
        let error = read_with(&text, ReadOptions::new()).expect_err(&text).to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn other_layouts_are_refused_by_name() {
    for (bytes, name) in [
        (&b"# oak\nelm 1\nash 2\n# elm\nfir 1\n"[..], "LGL"),
        (b"<NUMBER OF ZONES> 24\n<END OF METADATA>\n1 2 25900 ;\n", "TNTP"),
        (b"IheA@GUAo\n", "graph6"),
        (b"*Vertices 2\n1 \"a\"\n", "Pajek"),
        (b"<?xml version='1.0'?>\n<gexf>\n", "GEXF"),
        (b"PAR1\x15\x04\xff", "Parquet"),
        (b"\x93NUMPY\x01\x00", ".npy"),
        (b"PK\x03\x04\x14\x00", ".xlsx"),
        (b"BZh91AY&SY\xff", "bzip2"),
    ] {
        let error = read_with(bytes, ReadOptions::new()).expect_err(name).to_string();
        assert!(error.contains(name) && !error.contains("UTF-8"), "{error}");
    }
}

#[test]
fn faults_far_into_a_file_are_found_on_their_line() {
    let rows = "1,2\n".repeat(20_000);
    for (bytes, words) in [
        (format!("{rows}3,\"4\n{rows}").into_bytes(), "not closed"),
        ([gzipped(&rows), gzipped(&"7".repeat(1 << 20)).repeat(3_000)].concat(), "longer than the limit"),
    ] {
        let error = read_with(bytes, ReadOptions::new()).unwrap_err();
        assert!(error.line == Some(20_001) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_missing_end_is_no_vertex() {
    let skipping = |skips| ReadOptions::new().with_missing_skipped(skips);
    for word in ["NA", "\\N", "NULL", "nan", "#N/A", "None"] {
        let text = format!("from,to\noak,elm\nash,{word}\n");
        let error = read_with(&text, ReadOptions::new()).expect_err(&text);
        assert!(error.line == Some(3) && error.to_string().contains("--missing"), "{error}");
        assert_eq!(outline(read_with(&text, skipping(true)).unwrap().graph()), "oak elm ash: oak-elm");
        assert_eq!(read_with(&text, skipping(false)).unwrap().graph().vertex_count(), 4);
        assert_eq!(read(&format!("from,to\noak,\"{word}\"\n")).graph().name(1), word);
    }
    assert!(read_with("from,to\n1,2\n3,-\n", ReadOptions::new()).is_err());
    assert!(read_with("a b NA\n", ReadOptions::new().with_format(Format::AdjacencyList)).is_err());
}

#[test]
fn quotation_marks_make_a_name_only_where_the_writer_could_have_left_them_out() {
    let quoted = |text: &str| text.replace('\'', "\"");
    for (text, line) in [
        ("'from','to'\n'oak','elm'\n'ash','NULL'\n", 3),
        ("'oak','elm'\n'\\N','elm'\n", 2),
        ("'from','to'\n1,2\n3,'nan'\n", 3),
        ("'from','to'\n'1','2'\n'3','NA'\n", 3),
        ("'from','to'\n'ZA','NA'\n'BW',NA\n", 3),
        ("from,to,remark\noak,NULL,'NULL'\n", 2),
    ] {
        let error = read_with(quoted(text), ReadOptions::new()).expect_err(text);
        assert!(error.line == Some(line) && error.cause.contains("--missing"), "{text:?}: {error}");
    }
    for (text, expected) in
        [("'from','to'\n'ZA','NA'\n", "ZA NA: ZA-NA"), ("from,to\n'oak','NULL'\n", "oak NULL: oak-NULL")]
    {
        assert_eq!(outline(read(&quoted(text)).graph()), expected);
    }
}

#[test]
fn a_comment_may_end_a_row() {
    for (text, expected) in [
        ("oak elm # the trunk, and more\nelm ash\t# 2\nelm fir #last\n", TREE),
        ("from,to # by hand\noak,elm # the trunk, and more\nelm,ash\nelm,fir #\n", TREE),
        ("1,2#first\n2,3 # 2 of them\n", "1 2 3: 1-2 2-3"),
        ("0 1 0 # a\n1 0 1\n0 1 0 # c\n", "0 1 2: 0-1 1-2"),
        ("3 2 # sizes\n2\n1 3 # the middle\n2\n", "1 2 3: 1-2 2-3"),
        ("from,to\nStore # 4,Store #5\n\"a # b\",C#\n", "Store # 4 Store #5 a # b C#: Store # 4-Store #5 a # b-C#"),
    ] {
        let file = read_with(text, ReadOptions::new().with_format(text.starts_with("0 1").then_some(Format::Matrix)));
        assert_eq!(outline(file.expect(text).graph()), expected);
    }
    let rows =
        read_with("oak elm # the hub\nelm ash fir #two\n", ReadOptions::new().with_format(Format::AdjacencyList));
    assert_eq!(outline(rows.unwrap().graph()), TREE);
    assert!(read_with("from,to\noak,elm #trunk\nelm,ash\n", ReadOptions::new()).is_err());
}

#[test]
fn directed_metis_is_no_edge_list() {
    let (arcs, even) = ("3 4 0\n2 3\n3\n1\n", "3 6\n2 3\n1 3\n1 2\n");
    assert_eq!(
        outline(read_with(arcs, ReadOptions::new().with_directed(true)).unwrap().graph()),
        "1 2 3: 1>2 1>3 2>3 3>1"
    );
    assert!(read_with(arcs, ReadOptions::new()).unwrap_err().to_string().contains("--directed"));
    assert_eq!(read(even).format(), Format::Metis);
    assert!(
        read_with("4 8\n2 3\n3 4\n1 4\n1 2\n", ReadOptions::new()).unwrap_err().to_string().contains("--format metis")
    );
}

#[test]
fn gml_is_read_by_its_rules() {
    let gml = |head, rest| {
        format!(
            "Creator \"x\"\ngraph[ {head} node[ id 1 ] node[ id 2 ] node[ id 3 ] edge[ source 1 target 2 {rest} ] ]"
        )
    };
    for (text, expected) in [
        (gml("directed 1", "directed 0 ] edge [ source 2 target 3"), "1 2 3: 1>2 2>1 2>3"),
        (gml("directed 0", "directed true"), "1 2 3: 1>2"),
        (gml("directed false", ""), "1 2 3: 1-2"),
        ("graph [ node [ id 0 label \"Z&uuml;rich & R&amp;D\" ] ]".into(), "Zürich & R&D:"),
        ("graph [ node [ id 0 label \"10\" ] node [ id 1 label \"9\" ] ]".into(), "9 10:"),
        ("graph [ node [ id 5 label \"a\" ] node [ id 4 label \"b\" ] ]".into(), "b a:"),
    ] {
        assert_eq!(outline(read(&text).graph()), expected);
    }
    for (text, words) in
        [(gml("node [ id 4 graph [ node [ id 5 ] ] ]", ""), "nested"), (gml("directed maybe", ""), "neither")]
    {
        assert!(read_with(&text, ReadOptions::new()).expect_err(&text).to_string().contains(words));
    }
}

#[test]
fn graphml_is_read_by_its_rules() {
    let graphml = |first: &str, second: &str, rest: &str| {
        format!(
            "<graphml xmlns='http://graphml.graphdrawing.org/xmlns' xmlns:y='http://www.yworks.com/xml/graphml'>\
             <key id='k' attr.name='name'/><graph><node id='n1'>{second}</node><node id='n0'>{first}</node>{rest}\
             <edge source='n0' target='n1'/></graph></graphml>"
        )
    };
    let named = |name: &str| format!("<data key='k'>{name}</data>");
    let drawn = |name| {
        format!("<data key='d'><y:ShapeNode><y:NodeLabel>{name}<y:Model>x</y:Model></y:NodeLabel></y:ShapeNode></data>")
    };
    let (a, b) = (named("a&amp;c"), named("b"));
    for text in [
        graphml(&named("a<!-- was z -->&#38;<![CDATA[c]]>"), &named("\n <!-- new -->b\n"), ""),
        graphml(&drawn("a&amp;c"), &drawn("b"), ""),
        graphml(
            &format!("<port name='p'>{}</port>{a}", named("p")),
            &format!("{b}<port name='p'>{}</port>", named("q")),
            "",
        ),
        graphml(
            &format!("{a}<y:data key='k'>z</y:data>"),
            &b,
            "<y:node id='z'/><edge xmlns='urn:x' source='n0' target='z'/>",
        ),
    ] {
        assert_eq!(outline(read(&text).graph()), "a&c b: a&c-b", "{text}");
    }
}
