"""«sentence»"""
«range .Steps»

# --8<-- [start:step«.»]
# tag::step«.»[]
def step«.»(job):
    """«sentence»"""
    if job.is_done:
        return None
    return job.run(page=«$.Number»)
# end::step«.»[]
# --8<-- [end:step«.»]
«end»
