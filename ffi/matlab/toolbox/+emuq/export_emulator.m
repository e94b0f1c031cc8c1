function report = export_emulator(em, file, varargin)
    % EXPORT_EMULATOR  Write an emulator as source code, for firmware to use in place.
    %   REPORT = emuq.export_emulator(EM, FILE) writes a constant array. In single precision it
    %   refits with a nugget that the type can carry, checks the result against EM, and refuses if
    %   that is not close enough. Options:
    %     name       The array's name ('emulator').
    %     language   'c' (the default) or 'rust'.
    %     precision  32 (the default) or 64.
    %     mean_only  true leaves out what only the variance needs, which is most of it (false).
    %     tolerance  The largest error of the mean, as a share of the outputs' standard deviation.
    %
    %   REPORT has the worst errors found (mean_error, relative_error and sd_error), the export's
    %   nugget, and its size in bytes.
    %
    %   See also emuq.save_emulator.
    em = emuq.internal.of_form(em, 'gp');
    options = emuq_gateway('gp_export_defaults', []);
    chosen = emuq.internal.options(struct('name', 'emulator', 'language', 'c', ...
                                          'precision', options.precision, 'mean_only', false, ...
                                          'tolerance', options.tolerance), varargin);
    name = emuq.internal.text('name', chosen.name);
    language = emuq.internal.code('language', chosen.language);
    options.precision = chosen.precision;
    options.tolerance = chosen.tolerance;
    if emuq.internal.flag('mean_only', chosen.mean_only)
        options.contents = emuq.internal.code('contents', 'mean_only');
    end
    block_size = emuq_gateway('gp_export_size', em.bytes, options);
    [copy, report] = emuq_gateway('gp_export', em.bytes, options, block_size);
    report.size = block_size;
    [id, guard] = emuq.internal.block(copy);
    text_size = emuq_gateway('embed_size', id, language, name);
    emuq.internal.write_file(file, emuq_gateway('embed', id, language, name, text_size));
end
