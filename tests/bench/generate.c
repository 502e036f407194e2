/* Benchmark inputs: generate SHAPE ROWS KEYS SEED > file. The same arguments give the same bytes. */

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    uint64_t rows, keys, state;
    uint64_t row;  /* the one being written */
    uint64_t item; /* the same, or its place in a shuffle */
} Maker;

typedef struct {
    char text[40];
} Word;

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static uint64_t below(Maker *maker, uint64_t limit) {
    return scramble(maker->state += 0x9e3779b97f4a7c15U) % limit;
}
static uint64_t skewed(Maker *maker, uint64_t limit) { return below(maker, below(maker, limit) + 1); }
static uint64_t key_of(const Maker *maker) { return maker->item % maker->keys; }
static uint64_t step_of(const Maker *maker) { return maker->item / maker->keys; }

static Word time_word(uint64_t seconds, const char *format) {
    Word word;
    struct tm parts;
    time_t time = (time_t)seconds;
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(word.text, sizeof word.text, format, gmtime_r(&time, &parts));
    return word;
}

static Word day_word(const Maker *maker, const char *format) {
    return time_word(946684800 + step_of(maker) * 86400, format);
}

static Word ticker(uint64_t key) {
    Word word = {""};
    key = key * 7 + 30;
    for (size_t i = 0; key; key /= 26) word.text[i++] = (char)('A' + key % 26);
    return word;
}

static Word price(Maker *maker, uint64_t key) {
    Word word;
    uint64_t cents = 500 + scramble(key) % 90000 + below(maker, 4000);
    snprintf(word.text, sizeof word.text, "%" PRIu64 ".%02" PRIu64, cents / 100, cents % 100);
    return word;
}

static double fraction(Maker *maker) {
    return (double)below(maker, UINT64_C(1) << 53) / (double)(UINT64_C(1) << 53);
}

static void prices(Maker *maker) {
    printf("%s,%s,%s\n", ticker(key_of(maker)).text, day_word(maker, "%F").text,
           price(maker, key_of(maker)).text);
}

static void faulty_prices(Maker *maker) {
    if (below(maker, 10))
        prices(maker);
    else
        printf("%s,%s,18O.5\n", ticker(key_of(maker)).text, day_word(maker, "%F").text);
}

static void quoted_prices(Maker *maker) {
    if (maker->row == 0) printf("\"symbol\",\"date\",\"close\"\r\n");
    printf("\"%s\",\"%s\",\"%s\"\r\n", ticker(key_of(maker)).text, day_word(maker, "%F").text,
           price(maker, key_of(maker)).text);
}

static void series(Maker *maker) {
    printf("sensor,%s,%s\n", time_word(1500000000 + maker->row * 5, "%FT%T").text, price(maker, 1).text);
}

static void ticks(Maker *maker) {
    printf("%s,%s,%s\n", ticker(key_of(maker)).text,
           time_word(1500000000 + step_of(maker) * 61, "%F,%T").text, price(maker, key_of(maker)).text);
}

static void export(Maker *maker) {
    if (maker->row == 0)
        printf("\"Symbol\",\"Company\",\"Date\",\"Open\",\"High\",\"Low\",\"Close\",\"Volume\"\r\n");
    Word symbol = ticker(key_of(maker));
    printf("\"%s\",\"%s Holdings, Inc.\",\"%s\"", symbol.text, symbol.text,
           time_word(947808000 + step_of(maker) * 86400, "%m/%d/%Y").text);
    for (int i = 0; i < 4; i++) printf(",\"%.17g\"", 20 + 400 * fraction(maker));
    printf(",\"%" PRIu64 "\"\r\n", below(maker, 90000000));
}

static void comments(Maker *maker) {
    static const char *const words[] = {"the",      "answer",   "pointer",  "&quot;works&quot;",
                                        "I've",     "thanks",   "because",  "a",
                                        "compiler", "should",   "x &lt; y", "not",
                                        "this",     "question", "you",      "is"};
    if (maker->row == 0) puts("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<comments>");
    printf("  <row Id=\"%" PRIu64 "\" PostId=\"%" PRIu64 "\" Score=\"%" PRIu64 "\" Text=\"", maker->row + 1,
           maker->row / 3, skewed(maker, 9));
    for (uint64_t left = 3 + skewed(maker, 90); left; left--) printf("%s ", words[below(maker, 16)]);
    printf("\" CreationDate=\"%s", time_word(1220000000 + below(maker, 400000000), "%FT%T").text);
    printf(".%03" PRIu64 "\" ", below(maker, 1000));
    if (below(maker, 50))
        printf("UserId=\"%" PRIu64 "\" ", skewed(maker, maker->keys) + 1);
    else
        printf("UserDisplayName=\"user%" PRIu64 "\" ", below(maker, maker->keys));
    puts("ContentLicense=\"CC BY-SA 4.0\" />");
    if (maker->row + 1 == maker->rows) puts("</comments>");
}

static void integers(Maker *maker) {
    printf("%" PRId64 "\n", (int64_t)below(maker, 2000000000) - 1000000000);
}
static void ascending(Maker *maker) { printf("%" PRIu64 "\n", maker->row * 50 + below(maker, 50)); }
static void descending(Maker *maker) {
    printf("%" PRIu64 "\n", (maker->rows - maker->row) * 50 + below(maker, 50));
}
static void few_values(Maker *maker) { printf("%" PRIu64 "\n", 1234567 + below(maker, maker->keys)); }
static void doubles(Maker *maker) { printf("%.17g\n", 2000 * fraction(maker) - 1000); }

static void readings(Maker *maker) {
    uint64_t key = below(maker, maker->keys);
    printf("%.*s%s,%s\n", (int)(scramble(key) % 12), "Weatherpoint", ticker(key).text,
           price(maker, key).text);
}

static void hot_readings(Maker *maker) {
    uint64_t key = below(maker, 10) ? 0 : below(maker, maker->keys);
    printf("%s,%s\n", ticker(key).text, price(maker, key).text);
}

static void gappy_readings(Maker *maker) {
    uint64_t key = below(maker, maker->keys);
    printf("%s,%s\n", ticker(key).text, below(maker, 5) ? price(maker, key).text : "NA");
}

static void quantities(Maker *maker) {
    uint64_t key = below(maker, maker->keys);
    printf("%" PRIu64 ",%" PRIu64 "\n", key, below(maker, 50));
}

static void returns(Maker *maker) {
    printf("%s,%s,%.17g\n", ticker(key_of(maker)).text, day_word(maker, "%F").text,
           (fraction(maker) - 0.5) / 10);
}

static void exponents(Maker *maker) {
    printf("%s,", ticker(below(maker, maker->keys)).text);
    double scale = (double)(UINT64_C(1) << below(maker, 40)) / 1e6;
    printf("%.6e\n", fraction(maker) * scale);
}

static void mixed_scales(Maker *maker) {
    printf("%s,", ticker(below(maker, maker->keys)).text);
    int places = (int)below(maker, 7);
    printf("%.*f\n", places, 5000 * fraction(maker) - 2000);
}

static void addresses(Maker *maker) {
    uint64_t key = below(maker, maker->keys);
    printf("https://shop.example.com/catalogue/department/%s/item?id=%" PRIu64 ",%s\n", ticker(key % 40).text,
           key, price(maker, key).text);
}

static void sales(Maker *maker) {
    uint64_t key = below(maker, maker->keys);
    printf("region%" PRIu64 ",%s,order-%" PRIu64 ",%s\n", key % 50, ticker(key / 50).text, maker->row,
           price(maker, key).text);
}

static void traffic(Maker *maker) {
    static const int prefixes[] = {134, 135, 136, 137, 138, 139, 150, 159, 182, 183, 186, 177};
    static const char *const sites[] = {"\t", "img.example.com\t", "video.example.net\t视频网站",
                                        "so.example.org\t搜索引擎"};
    uint64_t key = skewed(maker, maker->keys), noise = scramble(maker->row);
    printf("%" PRIu64 "\t%d%08" PRIu64 "\t5C-0E-8B-%02" PRIX64 "-F1-E0:CMCC\t10.196.100.%" PRIu64 "\t%s",
           1363157985066 + maker->row, prefixes[key % 12], key * 7919 % 100000000, key & 255, key % 250,
           sites[noise % 4]);
    printf("\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t200\n", noise % 90, noise % 120,
           scramble(maker->row ^ maker->state) % 20000, scramble(maker->state) % 900000);
}

static void versions(Maker *maker) {
    static const char *const families[] = {"王", "李", "张", "刘", "陈", "杨", "赵", "周"},
                             *const cities[] = {"北京", "上海", "深圳", "成都"};
    uint64_t key = key_of(maker), hour = step_of(maker) * 5 + key % 5;
    printf("%s,%s%" PRIu64 ",光环斗地主,%" PRIu64 ",360手机助手,0.%" PRIu64 "版本,%s\n",
           time_word(1488931200 + hour * 3600, "%Y%m%d").text, families[key % 8], key, hour % 24,
           step_of(maker) / 4 + (below(maker, 10) == 0), cities[key % 4]);
}

typedef struct {
    Word client, path;
    const char *agent;
    uint64_t seconds, status, bytes;
} Request;

/* The clients have addresses from 198.18.0.0/15, which RFC 2544 sets aside for benchmarks. */
static Request next_request(Maker *maker) {
    static const char *const agents[] = {
        "curl/8.9.1", "Go-http-client/2.0",
        "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0",
        "Mozilla/5.0 (Macintosh; Intel Mac OS X 14_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 "
        "Safari/605.1.15"};
    Request request = {.agent = agents[below(maker, 4)], .seconds = 1700000000 + maker->row / 20};
    uint64_t key = skewed(maker, maker->keys), page = skewed(maker, 3000);
    snprintf(request.client.text, sizeof request.client.text, "198.%" PRIu64 ".%" PRIu64 ".%" PRIu64,
             18 + (key >> 16 & 1), key >> 8 & 255, key & 255);
    snprintf(request.path.text, sizeof request.path.text, "/%.*s/%" PRIu64, (int)(3 + page % 6), "articles",
             page);
    request.status = below(maker, 20) ? 200 : 404 + 99 * below(maker, 2);
    request.bytes = skewed(maker, 200000);
    return request;
}

static void access_log(Maker *maker) {
    Request request = next_request(maker);
    printf("%s - - [%s +0000] \"GET %s HTTP/1.1\" %" PRIu64 " %" PRIu64 " \"%s\" \"%s\"\n",
           request.client.text, time_word(request.seconds, "%d/%b/%Y:%T").text, request.path.text,
           request.status, request.bytes, below(maker, 3) ? "-" : "https://www.example.com/", request.agent);
}

/* Some members come and go, so that no two neighbouring lines need be alike. */
static void events(Maker *maker) {
    Request request = next_request(maker);
    printf("{\"time\": \"%s\", \"level\": \"%s\", ", time_word(request.seconds, "%FT%TZ").text,
           request.status == 200 ? "info" : "error");
    if (request.status != 200) printf("\"error\": \"upstream said \\\"no\\\"\\n\", ");
    if (below(maker, 2)) printf("\"user\": %" PRIu64 ", \"tags\": [\"web\", \"eu\"], ", below(maker, 100000));
    printf("\"req\": {\"client\": \"%s\", \"route\": \"%s\", \"agent\": \"%s\"}, \"cached\": false, \"ms\": "
           "%s}\n",
           request.client.text, request.path.text, request.agent, price(maker, request.bytes).text);
}

static void wide_events(Maker *maker) {
    printf("{\"host\":\"%s\"", ticker(below(maker, maker->keys)).text);
    for (uint64_t field = 0; field < 40; field++) {
        if (field % 8 == 7 && below(maker, 2)) continue;
        printf(field % 4 ? ",\"metric_%" PRIu64 "\":%s" : ",\"label_%" PRIu64 "\":\"%s\"", field,
               field % 4 ? price(maker, field).text : ticker(below(maker, 5000)).text);
    }
    puts("}");
}

static void bars(Maker *maker) {
    printf("%s,%" PRIu64, ticker(key_of(maker)).text, 1500000000 + 60 * step_of(maker));
    for (int column = 0; column < 4; column++) printf(",%s", price(maker, key_of(maker)).text);
    putchar('\n');
}

static void sessions(Maker *maker) {
    uint64_t bits = scramble(skewed(maker, maker->keys) + 1);
    printf("%08" PRIx64 "-%04" PRIx64 "-4%03" PRIx64 "-a%03" PRIx64 "-%012" PRIx64 ",%s\n", bits >> 32,
           bits >> 16 & 0xFFFF, bits >> 4 & 0xFFF, bits & 0xFFF, scramble(bits) >> 16,
           price(maker, bits).text);
}

typedef struct {
    const char *name;
    void (*write_row)(Maker *maker);
    bool is_shuffled;
} Shape;

static int write_rows(Maker *maker, const Shape *shape) {
    uint32_t *shuffle = calloc(shape->is_shuffled ? maker->rows + 1 : 1, sizeof *shuffle);
    if (!shuffle) return 1;
    for (uint64_t row = 0; shape->is_shuffled && row < maker->rows; row++) {
        uint64_t other = below(maker, row + 1);
        shuffle[row] = shuffle[other];
        shuffle[other] = (uint32_t)row;
    }
    for (maker->row = 0; maker->row < maker->rows; maker->row++) {
        maker->item = shape->is_shuffled ? shuffle[maker->row] : maker->row;
        shape->write_row(maker);
    }
    free(shuffle);
    return fclose(stdout) != 0;
}

int main(int count, char **arguments) {
    static const Shape shapes[] = {
        {"prices-shuffled", prices, true},
        {"prices-daily", prices, false},
        {"prices-faulty", faulty_prices, true},
        {"prices-quoted", quoted_prices, true},
        {"series", series, false},
        {"ticks", ticks, true},
        {"export", export, false},
        {"comments", comments, false},
        {"integers", integers, false},
        {"ascending", ascending, false},
        {"descending", descending, false},
        {"few-values", few_values, false},
        {"doubles", doubles, false},
        {"readings", readings, false},
        {"hot-readings", hot_readings, false},
        {"gappy-readings", gappy_readings, false},
        {"quantities", quantities, false},
        {"returns", returns, false},
        {"exponents", exponents, false},
        {"mixed-scales", mixed_scales, false},
        {"addresses", addresses, false},
        {"sales", sales, false},
        {"traffic", traffic, false},
        {"versions", versions, true},
        {"access", access_log, false},
        {"events", events, false},
        {"wide-events", wide_events, false},
        {"bars", bars, false},
        {"sessions", sessions, false},
    };
    for (size_t i = 0; count == 5 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(arguments[1], shapes[i].name) != 0) continue;
        Maker maker = {.rows = strtoull(arguments[2], NULL, 10),
                       .keys = strtoull(arguments[3], NULL, 10),
                       .state = strtoull(arguments[4], NULL, 10)};
        return write_rows(&maker, &shapes[i]);
    }
    fputs("usage: generate SHAPE ROWS KEYS SEED\n", stderr);
    return 2;
}
