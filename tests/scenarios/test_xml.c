#include <string.h>

#include "base/text.h"
#include "scenarios/write.h"
#include "scenarios/xml.h"
#include "tests/support/test.h"

struct reading {
    struct uavs_spec spec;
    struct uavs_error err;
    struct uavs_node *root;
    enum uavs_status status;
};

static void read_xml(struct reading *reading, const char *xml)
{
    *reading = (struct reading){0};
    reading->status =
        uavs_xml_read(&reading->spec, "a.xml", xml, strlen(xml), &reading->root, &reading->err);
}

static void forget(struct reading *reading)
{
    uavs_spec_free(&reading->spec);
    uavs_error_free(&reading->err);
}

static void assert_refused(const char *xml, int line, const char *words)
{
    struct reading reading;
    read_xml(&reading, xml);
    assert_int_equal(reading.status, UAVS_EINPUT);
    assert_null(reading.root);
    assert_message(&reading.err, words);
    require(reading.err.count == 1);
    assert_int_equal(reading.err.messages[0].line, line);
    forget(&reading);
}

TEST(a_node_has_the_line_where_its_tag_opens_in_a_file_of_any_length)
{
    enum { LINES = 70000 };
    struct uavs_text xml = {0};
    uavs_text_add(&xml, "<scenario>\n");
    for (int line = 2; line < LINES; line += 2) {
        uavs_text_printf(&xml, "<a line='%d'\r\n   b='>'/>\n", line);
    }
    uavs_text_add(&xml, "</scenario>");
    struct reading reading;
    read_xml(&reading, uavs_text_of(&xml));
    assert_ok(reading.status, &reading.err);
    int line = 2;
    UAVS_EACH_CHILD (node, reading.root) {
        assert_int_equal(node->where.line, line);
        line += 2;
    }
    assert_int_equal(line, LINES);
    forget(&reading);
    uavs_text_free(&xml);
}

TEST(any_value_is_read_and_written_back)
{
    static const char xml[] = "<scenario name=\"&amp;#38; &lt;&quot;&gt; ' &#10;&#9;\xc3\xa9\"/>\n";
    struct reading reading;
    read_xml(&reading, xml);
    assert_ok(reading.status, &reading.err);
    assert_string_equal(uavs_node_text(reading.root, "name"), "&#38; <\"> ' \n\t\xc3\xa9");
    struct uavs_text written = {0};
    uavs_xml_write(&written, reading.root, 0);
    assert_string_equal(uavs_text_of(&written), xml);
    uavs_text_free(&written);
    forget(&reading);
}

TEST(what_editors_add_for_the_schema_is_ignored)
{
    struct reading reading;
    read_xml(&reading, "<?xml-model href='uavs.xsd'?><scenario seed='1' xmlns='' "
                       "xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' "
                       "xsi:noNamespaceSchemaLocation='uavs.xsd'/>");
    assert_ok(reading.status, &reading.err);
    assert_string_equal(reading.root->attributes->name, "seed");
    assert_null(reading.root->attributes->next);
    forget(&reading);
}

TEST(stray_text_is_an_error_that_leaves_the_tree)
{
    struct reading reading;
    read_xml(&reading, "<scenario>\n<a>\n  5 &amp; 6\n\n</a><![CDATA[more]]></scenario>");
    assert_int_equal(reading.status, UAVS_EINPUT);
    require(reading.root && reading.err.count == 2);
    assert_message(&reading.err, "stray text \"5 \" in <a>");
    assert_int_equal(reading.err.messages[0].line, 3);
    assert_message(&reading.err, "stray text \"more\" in <scenario>");
    forget(&reading);
}

TEST(a_doctype_is_refused)
{
    assert_refused("\n<!DOCTYPE scenario [<!ENTITY a 'b'>]>\n<scenario name='&a;'/>", 2, "DOCTYPE");
    assert_refused("<!DOCTYPE scenario SYSTEM 'absent.dtd'><scenario/>", 1, "DOCTYPE");
}

TEST(malformed_xml_gets_one_error_with_a_remedy)
{
    assert_refused(" \n", 0, "the file is empty");
    assert_refused("<scenario>\n<a>\n</scenario>", 3, "close that element");
    assert_refused("<scenario>\n<a b=1/></scenario>", 2, "in straight quotes");
    assert_refused("<scenario>\n<a b='1' b='2'/></scenario>", 2, "give it once");
    assert_refused("<scenario name='caf\xe9 au lait'/>", 1, "UTF-8");
    assert_refused("QGC WPL 110\n", 1, "uavs-scenario import");
    assert_refused("\n<kml/>", 2, "the outermost element is <kml>");
}

TEST(nesting_is_limited)
{
    struct uavs_text xml = {0};
    for (int depth = 0; depth < 1000; depth++) {
        uavs_text_add(&xml, "<scenario>");
    }
    assert_refused(uavs_text_of(&xml), 1, "nested more than");
    uavs_text_free(&xml);
}

TEST_MAIN(CASE(a_node_has_the_line_where_its_tag_opens_in_a_file_of_any_length),
          CASE(any_value_is_read_and_written_back),
          CASE(what_editors_add_for_the_schema_is_ignored),
          CASE(stray_text_is_an_error_that_leaves_the_tree), CASE(a_doctype_is_refused),
          CASE(malformed_xml_gets_one_error_with_a_remedy), CASE(nesting_is_limited))
