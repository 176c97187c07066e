FIGURES = [
    ["Region", "Staff", "Share"],
    ["North", "1,204", "9.6%"],
    ["South", "880", "7.1%"],
    ["West", "95", "0.8%"],
]
COLUMNS = [75, -220, -280]


def test_table_is_cut_out_of_the_prose_around_it(report):
    report.prose(75, 60, 540, 5)
    report.text(75, 126, "Table 3. Staff by region")
    report.rows(COLUMNS, 142, FIGURES)
    report.text(75, 194, "Source: the survey.")
    report.prose(75, 212, 540, 6)
    assert report.grids() == [FIGURES]
    assert report.tables()[0].title == "Table 3. Staff by region"


def test_two_tables_with_the_same_columns_stay_apart(report):
    report.rows(COLUMNS, 100, FIGURES)
    report.rows(COLUMNS, 165, FIGURES)
    assert report.grids() == [FIGURES, FIGURES]


def test_table_beside_a_column_of_prose_is_read_alone(report):
    report.prose(75, 60, 290, 6)
    report.rows(COLUMNS, 148, FIGURES, 11)
    report.prose(75, 214, 290, 7)
    report.prose(320, 60, 540, 21)
    assert report.grids() == [FIGURES]


def test_headers_in_tiers_span_the_columns_that_their_rules_do(report):
    columns = [75, -260, -320, -400, -460]
    report.across(70, 465, 88, 131, 176)
    report.centred(345, 98, "Pupils enrolled")
    report.across(225, 465, 102)
    report.centred(272, 112, "Public")
    report.centred(412, 112, "Private")
    report.across(225, 322, 116)
    report.across(362, 465, 116)
    body = [
        ["North", "1,204", "(3.1)", "310", "(0.9)"],
        ["South", "880", "(2.0)", "-", "-"],
        ["West", "95", "(0.4)", "#", "-"],
    ]
    report.rows(columns, 127, [["Region", "Number", "Error", "Number", "Error"], *body], 14)
    assert report.grids() == [
        [
            ["Region", "Pupils enrolled", "", "", ""],
            ["", "Public", "", "Private", ""],
            ["", "Number", "Error", "Number", "Error"],
            *body,
        ]
    ]


def test_label_centred_over_three_columns_spans_them(report):
    report.centred(250, 100, "Men")
    report.centred(430, 100, "Women")
    body = [
        ["North", *["1204", "1300", "1410", "1104", "1200", "1310"]],
        ["South", *["8801", "8702", "8603", "7801", "7702", "7603"]],
    ]
    report.rows([75, -200, -260, -320, -380, -440, -500], 113, [["", *["2029", "2030", "2031"] * 2], *body])
    assert report.grids()[0][0] == ["", "Men", "", "", "Women", "", ""]


def test_bands_of_ages_are_a_header(report):
    rows = [
        ["Region", "Total", "18-24", "25-64", "65+"],
        ["North", "90", "20", "50", "20"],
        ["South", "70", "10", "45", "15"],
    ]
    report.rows([75, -200, -250, -300, -350], 100, rows)
    [table] = report.tables()
    assert (table.header_rows, len(table.rows)) == (1, 3)


def test_wrapped_labels_join_their_figures_and_headings_stand_alone(report):
    report.rows(COLUMNS, 100, [["Cost", "Staff", "Share"], ["Teaching"]])
    report.rows([83, -220, -280], 126, [["Salaries", "120", "9.6%"], ["Books, paper and"]])
    report.rows([89, -220, -280], 152, [["Other supplies", "88", "7.1%"]])
    report.text(75, 165, "Buildings")
    report.rows([83, -220, -280], 178, [["Repairs to the roofs", "9", "0.8%"], ["and windows"]])
    assert report.grids() == [
        [
            ["Cost", "Staff", "Share"],
            ["Teaching", "", ""],
            ["Salaries", "120", "9.6%"],
            ["Books, paper and Other supplies", "88", "7.1%"],
            ["Buildings", "", ""],
            ["Repairs to the roofs and windows", "9", "0.8%"],
        ]
    ]


def test_heading_centred_over_the_figures_does_not_end_the_table(report):
    columns = [75, -260, -330, -400]
    report.across(70, 405, 88, 104, 196)
    report.rows(columns, 100, [["Year", "North", "South", "West"]])
    report.centred(320, 115, "Number in thousands")
    report.rows(columns, 128, [["2030", "1,204", "880", "95"], ["2031", "1,300", "870", "99"]])
    report.centred(320, 160, "Percent of all pupils")
    report.rows(columns, 175, [["2030", "55.3", "40.4", "4.3"], ["2031", "57.3", "38.3", "4.4"]])
    [grid] = report.grids()
    assert grid[0] == ["Year", "North", "South", "West"]
    assert [next(filter(None, row)) for row in grid[1:]] == [
        *("Number in thousands", "2030", "2031", "Percent of all pupils", "2030", "2031")
    ]


def test_leaders_and_typed_rules_are_not_cells(report):
    lines = [
        "Region              Staff    Share",
        "----------------------------------",
        "North ..........    1,204     9.6%",
        "South . . . . .       880     7.1%",
        "West............       95     0.8%",
    ]
    report.rows([75], 100, [[line] for line in lines], 11, font="cour")
    assert report.grids() == [FIGURES]


def test_table_of_short_words_needs_no_rules(report):
    rows = [
        ["Name", "Town", "Trade"],
        ["Ash", "Ivermere", "Baker"],
        ["Birch", "Rushmere", "Smith"],
        ["Cole", "Quill", "Vet"],
    ]
    report.rows([75, 160, 260], 100, rows)
    assert report.grids() == [rows]


def test_paragraphs_between_rules_are_cells(report):
    report.across(70, 500, 88, 104, 196)
    report.rows([75, 200], 100, [["Step", "What is done"]])
    report.rows(
        [75, 200],
        116,
        [
            ["Plan the", "The board agrees on the questions that the survey is to ask of"],
            ["Survey", "Schools in the district."],
        ],
        11,
    )
    report.rows(
        [75, 200],
        144,
        [
            ["Send", "Each school gets the form by post, with a letter that explains"],
            ["", "how to fill it in."],
        ],
        11,
    )
    report.rows(
        [75, 200],
        172,
        [["Count", "The answers are entered twice and the two copies are then"], ["", "compared."]],
        11,
    )
    [grid] = report.grids()
    assert [row[0] for row in grid] == ["Step", "Plan the Survey", "Send", "Count"]
    assert grid[3][1] == "The answers are entered twice and the two copies are then compared."


def test_table_that_goes_on_over_a_page_has_one_header(report):
    report.rows(COLUMNS, 700, FIGURES)
    report.new_page()
    report.rows(COLUMNS, 60, FIGURES)
    assert report.grids() == [FIGURES + FIGURES[1:]]


def test_table_with_a_title_of_its_own_does_not_go_on_from_the_page_before(report):
    report.rows(COLUMNS, 700, FIGURES)
    report.new_page()
    report.text(75, 44, "Table 4. Staff a year later")
    report.rows(COLUMNS, 60, FIGURES)
    assert report.grids() == [FIGURES, FIGURES]


def test_first_figures_centred_on_a_wrapped_label_are_not_header(report):
    report.rows(COLUMNS, 100, FIGURES[:1])
    report.rows(COLUMNS, 115, [["North and"], ["", "1,204", "9.6%"], ["East"]], 5.5)
    report.rows(COLUMNS, 140, FIGURES[2:], 14)
    assert report.grids() == [[FIGURES[0], ["North and East", "1,204", "9.6%"], *FIGURES[2:]]]
