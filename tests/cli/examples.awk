# Turns the examples of README.md and the man page into cases for run_cases.
# An example is a console block, or lines between .EX and .EE, whose commands start with "$ ".
# The README's run at the top of the project, and the man page's among the installed samples.

BEGIN { print "The examples in the documents." }

# The last column of a table may be a command too, which must succeed.
FILENAME ~ /\.md$/ && match($0, /`mrtool [^`]*` \|$/) {
    printf "\n== %s, line %d\n", FILENAME, FNR
    printf "$ ln -s \"$ROOT/data\" data && %s > out 2> notes && test -s out\n", substr($0, RSTART + 1, RLENGTH - 4)
}

/^```$/ || /^\.EE$/ { inside = 0 }

inside && FILENAME ~ /\.1$/ {
    gsub(/\\-/, "-")
    gsub(/\\\(aq/, "'")
    gsub(/\\&/, "")
    gsub(/\\e/, "\\")
}

inside && !started && /^\$ / {
    started = 1
    printf "\n== %s, line %d\n", FILENAME, FNR
    print "$ cp -R \"$ROOT/data\" data && cp data/*.* . && ln -s \"$(command -v mrtool)\" mrtool"
}

# A terminal shows the notes among the rows. Tabs are drawn as blanks in the man page.
inside && started && /^\$ / {
    command = substr($0, 3)
    while (command ~ /\\$/ && getline more > 0) {
        gsub(/\\-/, "-", more)
        gsub(/\\e/, "\\", more)
        command = substr(command, 1, length(command) - 1) more
    }
    printf "$ { %s; } 2>&1%s\n", command, FILENAME ~ /\.1$/ ? " | expand" : ""
    next
}

inside && started {
    gsub(/\\/, "&&")
    print
}

/^```console$/ || /^\.EX$/ { inside = 1; started = 0 }
