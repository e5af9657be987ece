"""Queries and writes as DynamoDB's request parameters. No caller's text enters an expression."""

import time

from nexus_site.store import rules
from nexus_site.store.dynamodb.codec import Json, encode, encode_value
from nexus_site.store.table import Add, Expected, Put, Query, Write


def query_parameters(query: Query) -> Json:
    partition, sort = rules.key_attributes(query.index)
    expression = f"{partition} = :partition"
    if query.low and query.high:
        expression += f" AND {sort} BETWEEN :low AND :high"
    elif query.low:
        expression += f" AND {sort} >= :low"
    elif query.high:
        expression += f" AND {sort} <= :high"
    values = {":partition": query.partition, ":low": query.low, ":high": query.high}
    parameters = {
        "KeyConditionExpression": expression,
        "ExpressionAttributeValues": encode({name: key for name, key in values.items() if key}),
        "IndexName": query.index and query.index.value,
        "ConsistentRead": query.index is None,
        "ScanIndexForward": not query.descending,
        "Limit": query.limit,
        "ExclusiveStartKey": query.after and encode(rules.position(query.after, query.index)),
    }
    return {name: value for name, value in parameters.items() if value is not None}


def write_parameters(write: Write) -> Json:
    if isinstance(write, Put):
        target = {"Item": encode(write.item)}
    else:
        target = {"Key": encode(write.key.attributes())}
    parameters = target | _condition(write.expect) if write.expect else target
    return _with_update(parameters, write) if isinstance(write, Add) else parameters


def _with_update(parameters: Json, add: Add) -> Json:
    given = dict(enumerate([*add.amounts.items(), *add.values.items()]))
    sums = [f"#u{number} :u{number}" for number in given if number < len(add.amounts)]
    sets = [f"#u{number} = :u{number}" for number in given if number >= len(add.amounts)]
    names = {f"#u{number}": name for number, (name, _) in given.items()}
    values = encode({f":u{number}": value for number, (_, value) in given.items()})
    return parameters | {
        "UpdateExpression": f"ADD {', '.join(sums)}" + (f" SET {', '.join(sets)}" if sets else ""),
        "ExpressionAttributeNames": parameters.get("ExpressionAttributeNames", {}) | names,
        "ExpressionAttributeValues": parameters.get("ExpressionAttributeValues", {}) | values,
    }


def _condition(expect: Expected) -> Json:
    names = {"#ttl": rules.TTL}
    values = {":now": encode_value(time.time())}
    terms = []
    for number, (name, value) in enumerate(expect.items()):
        attribute, wanted = f"#a{number}", f":v{number}"
        names[attribute] = name
        values[wanted] = encode_value("NULL" if value is None else value)
        if value is None:
            terms.append(
                f"(attribute_not_exists({attribute}) OR attribute_type({attribute}, {wanted}))"
            )
        else:
            terms.append(f"{attribute} = {wanted}")
    # DynamoDB deletes expired items days late. Until then they must count as absent.
    expired = "(attribute_type(#ttl, :number) AND #ttl <= :now)"
    values[":number"] = encode_value("N")
    joiner = "OR" if all(value is None for value in expect.values()) else "AND NOT"
    return {
        "ConditionExpression": f"{' AND '.join(terms)} {joiner} {expired}",
        "ExpressionAttributeNames": names,
        "ExpressionAttributeValues": values,
    }
