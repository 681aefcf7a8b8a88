from condorlint.catalog.file_names import load_position


def test_files_sort_as_a_host_reads_them_and_a_drop_in_may_have_any_name():
    names = ["condor_config", "config.d/10-a", "config.d/Z", "config.d/condor_config"]
    names += ["config.d/condor_config.local", "config.d/zz", "00-named.conf", "condor_config.local"]
    paths = [f"/etc/condor/{name}" for name in names]
    assert sorted(paths[1::2] + paths[::2], key=load_position) == paths
