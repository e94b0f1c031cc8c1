function fit = table_of(fit)
    % TABLE_OF  The fields of an argument that must hold a table. A choice's names are its models.
    fit = emuq.internal.unpack('fit', fit, {'abc', 'check'});
    if ~isfield(fit, 'summaries')
        error('emuq:type', 'fit must be from emuq.abc_table or emuq.abc_model_choice');
    elseif isfield(fit, 'models')
        fit.names = fit.models;
    end
end
