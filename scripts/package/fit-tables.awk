# Makes lowdown's tables fit a man page of 80 columns. Left to itself, tbl gives each column the same
# share, whatever it holds. A table whose longest words cannot stand side by side becomes a list.

BEGIN {
    LINE = 78 - 7 # man's line, less its indent
    RULES = 3     # a column's rule, and the space on both sides of it
}

function printed(text) {
    gsub(/\\f(\(..|\[[^]]*\]|.)|\\&/, "", text)
    gsub(/\\(\(..|\[[^]]*\]|.)/, "x", text)
    gsub(/[\200-\277]/, "", text) # Run in the C locale, this counts UTF-8's characters.
    return text
}

# Sets least[] to each column's longest word, and most[] to its longest cell.
function measure(    row, column, text, words, count, i) {
    for (column = 1; column <= columns; column++) {
        least[column] = most[column] = 1
        for (row = 1; row <= rows; row++) {
            text = printed(cell[row, column])
            most[column] = larger(most[column], length(text) - 1)
            count = split(text, words)
            for (i = 1; i <= count; i++)
                least[column] = larger(least[column], length(words[i]))
        }
    }
}

function larger(a, b) {
    return a > b ? a : b
}

# Sets width[], by giving each spare character to the column that is wrapped most. False if the
# table cannot fit.
function share(    spare, column, worst) {
    spare = LINE - RULES * columns - 1
    for (column = 1; column <= columns; column++)
        spare -= width[column] = least[column]
    for (; spare > 0; spare--) {
        worst = 1
        for (column = 2; column <= columns; column++)
            if (want(column) > want(worst))
                worst = column
        if (want(worst) == 0)
            break
        width[worst]++
    }
    return spare >= 0
}

function want(column) {
    return width[column] < most[column] ? most[column] / width[column] ^ 2 : 0
}

function print_table(    row, column, head, body) {
    for (column = 1; column <= columns; column++) {
        head = head " " align[column] "bw(" width[column] "n)"
        body = body " " align[column]
    }
    printf ".LP\n.TS\ntab(|) allbox;\n%s\n%s.\n", substr(head, 2), substr(body, 2)
    for (row = 1; row <= rows; row++)
        for (column = 1; column <= columns; column++)
            printf "T{\n.na\n.nh\n%sT}%s", cell[row, column], column < columns ? "|" : "\n"
    print ".TE"
}

function print_list(    row, column, head) {
    for (row = 2; row <= rows; row++) {
        printf ".LP\n%s.RS 4\n", cell[row, 1]
        for (column = 2; column <= columns; column++) {
            head = cell[1, column]
            sub(/\n$/, ":\n", head)
            if (cell[row, column] ~ /[^\n]/)
                printf "%s%s.br\n", head, cell[row, column]
        }
        print ".RE"
    }
}

# Three lines of options and formats come first, and then each cell between T{ and T}.
/^\.TS/ {
    getline
    getline
    getline
    sub(/\.$/, "")
    columns = split($0, align)
    rows = 0
    while ((getline) > 0 && $0 != ".TE") {
        if ($0 == "T{")
            cell[++rows, column = 1] = ""
        else if ($0 == "T}|T{")
            cell[rows, ++column] = ""
        else if ($0 != "T}")
            cell[rows, column] = cell[rows, column] $0 "\n"
    }
    measure()
    if (share())
        print_table()
    else
        print_list()
    next
}

{ print }

# Options and paths must not be hyphenated, and without that, even margins would leave wide gaps.
/^\.TH/ { print ".nr HY 0\n.nh\n.ds AD l\n.ad l" }
